//! The type that a derived struct has while it is lent to a function for one lifetime.
//!
//! Its lifetime is then that one. A type parameter that stands for a term or a system parameter has
//! lifetimes of its own, so it is replaced too: `Both<'w, P>` is lent as `Both<'a, P::Item<'a>>`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, Ident, Lifetime, Type, TypeParamBound, WherePredicate};

use crate::lifetimes::unwrapped;
use crate::walk::Visitor;

/// How one struct is lent.
pub(crate) struct Lending<'a> {
    pub(crate) generics: &'a Generics,
    /// The type parameters that are replaced.
    pub(crate) lent: Vec<&'a Ident>,
    /// The trait that those have, and its type that replaces them.
    pub(crate) projection: (TokenStream, TokenStream),
}

/// The lifetime of the `for<..>` in the bounds that a derive adds.
pub(crate) fn any_lifetime() -> Lifetime {
    Lifetime::new("'__any", Span::call_site())
}

impl Lending<'_> {
    /// The type of a field, while the struct is lent for `lifetime`.
    pub(crate) fn field(&self, ty: &Type, lifetime: &Lifetime) -> Type {
        let mut ty = ty.clone();
        Lend(self, lifetime).walk(&mut ty);
        ty
    }

    /// The struct's arguments, while it is lent for `lifetime`.
    pub(crate) fn arguments(&self, lifetime: &Lifetime) -> TokenStream {
        let each = self.generics.params.iter().map(|it| match it {
            GenericParam::Lifetime(_) => quote!(#lifetime),
            GenericParam::Type(it) if self.lent.contains(&&it.ident) => {
                self.project(&it.ident, lifetime)
            }
            GenericParam::Type(syn::TypeParam { ident, .. })
            | GenericParam::Const(syn::ConstParam { ident, .. }) => quote!(#ident),
        });
        quote!(<#(#each),*>)
    }

    /// What must hold for the struct to be lent: its own bounds, for those arguments and any lifetime.
    pub(crate) fn predicates(&self) -> Vec<WherePredicate> {
        let (any, name) = (any_lifetime(), &self.projection.0);
        let mut lent = self.generics.clone();
        Lend(self, &any).walk_generics(&mut lent);
        let inline = lent.type_params().map(|it| {
            let ty = match self.lent.contains(&&it.ident) {
                true => self.project(&it.ident, &any),
                false => it.ident.to_token_stream(),
            };
            (None, ty, &it.bounds)
        });
        let stated = lent.where_clause.iter().flat_map(|it| &it.predicates);
        let stated = stated.filter_map(|predicate| match predicate {
            WherePredicate::Type(it) => Some((
                it.lifetimes.as_ref(),
                it.bounded_ty.to_token_stream(),
                &it.bounds,
            )),
            _ => None,
        });
        let mut all: Vec<_> = (self.lent.iter().map(|it| detached(it)))
            .map(|it| quote!(#it: #name))
            .collect();
        for (outer, ty, bounds) in inline.chain(stated) {
            for mut bound in bounds.iter().cloned() {
                // Binders cannot nest, so those of the user join ours.
                let inner = match &mut bound {
                    TypeParamBound::Trait(it) if it.maybe.is_some() => continue,
                    TypeParamBound::Trait(it) => it.lifetimes.take(),
                    _ => None,
                };
                let binders = outer.into_iter().chain(&inner).flat_map(|it| &it.lifetimes);
                let predicate = quote!(#ty: #bound);
                if predicate.to_string().contains(&any.to_string()) {
                    all.push(quote!(for<#any #(, #binders)*> #predicate));
                }
            }
        }
        all.into_iter().flat_map(syn::parse2).collect()
    }

    fn project(&self, parameter: &Ident, lifetime: &Lifetime) -> TokenStream {
        let (name, item) = &self.projection;
        quote!(<#parameter as #name>::#item<#lifetime>)
    }
}

struct Lend<'a>(&'a Lending<'a>, &'a Lifetime);

impl Visitor for Lend<'_> {
    fn at_lifetime(&mut self, lifetime: &mut Lifetime) {
        if (self.0.generics.lifetimes()).any(|it| it.lifetime == *lifetime) {
            *lifetime = self.1.clone();
        }
    }

    fn at_type(&mut self, ty: &mut Type) {
        if let Some(name) = as_name(ty).filter(|name| self.0.lent.contains(&name)) {
            // The walk does not enter verbatim tokens, which name the parameter again.
            *ty = Type::Verbatim(self.0.project(&name, self.1));
        }
    }
}

/// `name` with a span of the macro's own, which keeps lints about where bounds stand away from the
/// user's code.
pub(crate) fn detached(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(name.span().located_at(Span::call_site()));
    name
}

/// The one name that `ty` is spelt with, if it is.
pub(crate) fn as_name(ty: &Type) -> Option<Ident> {
    match unwrapped(ty.clone()) {
        Type::Path(it) if it.qself.is_none() => it.path.get_ident().cloned(),
        _ => None,
    }
}

/// The bounds on the type parameter `name`, wherever they are stated.
pub(crate) fn bounds_of<'a>(
    generics: &'a Generics,
    name: &'a Ident,
) -> impl Iterator<Item = &'a TypeParamBound> {
    let inline = generics.type_params().filter(move |it| it.ident == *name);
    let predicates = generics.where_clause.iter().flat_map(|it| &it.predicates);
    let stated = predicates.filter_map(move |predicate| match predicate {
        WherePredicate::Type(it) if as_name(&it.bounded_ty).as_ref() == Some(name) => {
            Some(&it.bounds)
        }
        _ => None,
    });
    inline.map(|it| &it.bounds).chain(stated).flatten()
}

/// Whether the type parameter `name` is bounded by a trait that is spelt as one of `traits`.
pub(crate) fn has_bound(generics: &Generics, name: &Ident, traits: &[&str]) -> bool {
    bounds_of(generics, name).any(|bound| {
        matches!(bound, TypeParamBound::Trait(it)
            if it.path.segments.last().is_some_and(|last| traits.iter().any(|it| last.ident == it)))
    })
}

/// The types in `ty` that are left once its tuples, and the generic types spelt as `wrappers`, are opened.
pub(crate) fn parts(ty: &Type, wrappers: &[&str]) -> Vec<Type> {
    let ty = unwrapped(ty.clone());
    let inner: Vec<_> = match &ty {
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Path(path)
            if let Some(last) = path.path.segments.last()
                && wrappers.iter().any(|it| last.ident == it)
                && let syn::PathArguments::AngleBracketed(arguments) = &last.arguments =>
        {
            let types = arguments.args.iter().filter_map(|it| match it {
                syn::GenericArgument::Type(ty) => Some(ty),
                _ => None,
            });
            types.collect()
        }
        _ => return vec![ty],
    };
    (inner.into_iter().flat_map(|it| parts(it, wrappers))).collect()
}

/// Whether the type parameter `name` is one of the [`parts`] of a field.
pub(crate) fn is_part(name: &Ident, fields: &syn::Fields, wrappers: &[&str]) -> bool {
    let mut all = fields.iter().flat_map(|it| parts(&it.ty, wrappers));
    all.any(|it| as_name(&it).as_ref() == Some(name))
}

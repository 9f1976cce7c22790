//! Rewriting the lifetimes in a user's types, for places where they are not in scope.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{GenericParam, Generics, Lifetime, Type, WherePredicate, parse_quote};

use crate::walk::Visitor;

/// Replaces these lifetimes with `'static`.
pub(crate) struct MakeStatic(pub(crate) Vec<Lifetime>);

impl MakeStatic {
    pub(crate) fn all_of(generics: &Generics) -> Self {
        Self(
            generics
                .lifetimes()
                .map(|parameter| parameter.lifetime.clone())
                .collect(),
        )
    }
}

impl Visitor for MakeStatic {
    fn at_lifetime(&mut self, lifetime: &mut Lifetime) {
        if self.0.contains(lifetime) {
            *lifetime = Lifetime::new("'static", Span::call_site());
        }
    }
}

/// `generics` without its lifetime parameters, which are `'static` in its bounds.
pub(crate) fn without_lifetimes(generics: &Generics) -> Generics {
    let mut plain = generics.clone();
    plain.params = plain
        .params
        .into_iter()
        .filter(|it| !matches!(it, GenericParam::Lifetime(_)))
        .collect();
    MakeStatic::all_of(generics).walk_generics(&mut plain);
    plain
}

/// The name of each parameter.
pub(crate) fn arguments_of(generics: &Generics) -> Vec<TokenStream> {
    let names = generics.params.iter().map(|parameter| match parameter {
        GenericParam::Type(it) => it.ident.to_token_stream(),
        GenericParam::Const(it) => it.ident.to_token_stream(),
        GenericParam::Lifetime(it) => it.lifetime.to_token_stream(),
    });
    names.collect()
}

/// How the names of a [`NameLifetimes`] start.
const NAMED: &str = "__l";

/// Gives each elided lifetime a name of its own, and lists them.
#[derive(Default)]
pub(crate) struct NameLifetimes(pub(crate) Vec<Lifetime>);

impl NameLifetimes {
    /// Lists one more name.
    pub(crate) fn fresh(&mut self) -> Lifetime {
        let lifetime = Lifetime::new(&format!("'{NAMED}{}", self.0.len()), Span::call_site());
        self.0.push(lifetime.clone());
        lifetime
    }
}

impl Visitor for NameLifetimes {
    fn at_lifetime(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.fresh();
        }
    }

    fn at_type(&mut self, ty: &mut Type) {
        if let Type::Reference(to) = ty
            && to.lifetime.is_none()
        {
            to.lifetime = Some(Lifetime::new("'_", Span::call_site()));
        }
    }

    fn skips_functions(&self) -> bool {
        true
    }
}

/// `T: 'a` for each `&'a T` in `ty` that a [`NameLifetimes`] has named.
pub(crate) fn implied_bounds(ty: &Type) -> Vec<WherePredicate> {
    struct References(Vec<WherePredicate>);

    impl Visitor for References {
        fn at_type(&mut self, ty: &mut Type) {
            if let Type::Reference(reference) = ty
                && let Some(lifetime) = &reference.lifetime
                && lifetime.ident.to_string().starts_with(NAMED)
            {
                let to = &reference.elem;
                self.0.push(parse_quote!(#to: #lifetime));
            }
        }
    }

    let mut references = References(Vec::new());
    references.walk(&mut ty.clone());
    references.0
}

/// `ty` without the parentheses around it, or the invisible ones from a `macro_rules!`.
pub(crate) fn unwrapped(ty: Type) -> Type {
    match ty {
        Type::Group(group) => unwrapped(*group.elem),
        Type::Paren(paren) => unwrapped(*paren.elem),
        ty => ty,
    }
}

//! `In` and `InMut`, which are known by name because their types may borrow.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, Lifetime, PathArguments, Signature, Type};

use crate::lifetimes::{MakeStatic, NameLifetimes, unwrapped};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Shared,
    /// `In<&T>`, which is the same input as `In<T>` under `(&T)`.
    Reference,
    Exclusive,
}

pub(super) struct Input {
    kind: Kind,
    /// The argument, with `'_` for each lifetime that the function takes any of.
    ty: Type,
}

impl Input {
    pub(super) fn recognise(parameter: &Type, signature: &Signature) -> Option<Self> {
        let Type::Path(path) = unwrapped(parameter.clone()) else {
            return None;
        };
        let last = path
            .path
            .segments
            .last()
            .filter(|last| last.ident == "In" || last.ident == "InMut")?;
        let PathArguments::AngleBracketed(arguments) = &last.arguments else {
            return None;
        };
        let GenericArgument::Type(ty) = arguments.args.last()? else {
            return None;
        };
        let mut ty = unwrapped(ty.clone());
        let kind = match &ty {
            _ if last.ident == "InMut" => Kind::Exclusive,
            Type::Reference(to) if to.mutability.is_none() => Kind::Reference,
            _ => Kind::Shared,
        };
        // The function is called as if all its lifetimes were `'static`. That is sound for one that
        // appears nowhere else, since nothing that borrows for it can then leave the call.
        let (free, tied) = signature
            .generics
            .lifetimes()
            .map(|it| it.lifetime.clone())
            .partition(|lifetime| {
                let own = mentions(parameter.to_token_stream(), lifetime);
                let declared = signature
                    .generics
                    .lifetimes()
                    .any(|it| it.lifetime == *lifetime && it.bounds.is_empty());
                declared && mentions(signature.to_token_stream(), lifetime) == own + 1
            });
        MakeStatic(tied).visit_type_mut(&mut ty);
        Elide(free).visit_type_mut(&mut ty);
        Some(Self { kind, ty })
    }

    /// The type that stands for the parameter.
    pub(super) fn param(&self, private: &TokenStream) -> TokenStream {
        let ty = &self.ty;
        match self.kind {
            Kind::Shared => quote!(#private::InParam<#ty>),
            Kind::Reference => quote!(#private::InRefParam<#ty>),
            Kind::Exclusive => quote!(#private::InMutParam<#ty>),
        }
    }

    /// A statement that compiles only if a job may take this input.
    pub(super) fn thread_check(&self, private: &TokenStream) -> TokenStream {
        let ty = &self.ty;
        let check = if self.kind == Kind::Exclusive {
            quote!(sent_input)
        } else {
            quote!(shared_input)
        };
        quote_spanned!(ty.span()=> #private::#check::<#ty, Self>();)
    }

    /// The bound on a section `__G` that gives this input, and an expression for `Fits::BY_VALUE`.
    pub(super) fn bound(
        &self,
        private: &TokenStream,
        lifetimes: &mut NameLifetimes,
    ) -> (TokenStream, TokenStream) {
        let mut ty = self.ty.clone();
        lifetimes.visit_type_mut(&mut ty);
        match self.kind {
            Kind::Shared => (
                quote!(#private::Gives<#ty, Self>),
                quote!(<__G as #private::Gives<#ty, Self>>::BY_VALUE),
            ),
            Kind::Reference => (quote!(#private::GivesRef<#ty, Self>), quote!(false)),
            Kind::Exclusive => (quote!(#private::GivesMut<#ty, Self>), quote!(false)),
        }
    }
}

/// How often `lifetime`, or anything else of its name, is in `tokens`.
fn mentions(tokens: TokenStream, lifetime: &Lifetime) -> usize {
    let mut after_quote = false;
    let count = |token| match token {
        TokenTree::Group(group) => mentions(group.stream(), lifetime),
        TokenTree::Ident(ident) => {
            usize::from(std::mem::take(&mut after_quote) && ident == lifetime.ident)
        }
        TokenTree::Punct(punct) => {
            after_quote = punct.as_char() == '\'';
            0
        }
        TokenTree::Literal(_) => 0,
    };
    tokens.into_iter().map(count).sum()
}

struct Elide(Vec<Lifetime>);

impl VisitMut for Elide {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.0.contains(lifetime) {
            *lifetime = Lifetime::new("'_", lifetime.span());
        }
    }
}

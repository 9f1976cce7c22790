//! The input that a schedule, `jobs` or a group declares.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::{
    Error, Ident, Lifetime, Result, Token, Type, TypeParamBound, WherePredicate, parenthesized,
    token,
};

use crate::lifetimes::{NameLifetimes, implied_bounds, unwrapped};
use crate::walk::Visitor;

/// A declared input, or none.
#[derive(Default)]
pub(super) struct Input(Option<Type>);

impl Input {
    /// Parses `(T)`, `(&T)` or `(&mut T)`, if one comes next.
    pub(super) fn parse(stream: ParseStream<'_>) -> Result<Self> {
        if !stream.peek(token::Paren) {
            return Ok(Self(None));
        }
        let content;
        parenthesized!(content in stream);
        if content.is_empty() {
            return Ok(Self(None));
        }
        if content.peek(Ident) && content.peek2(Token![:]) && !content.peek2(Token![::]) {
            return Err(
                content.error("an input has no name: write only its type, as in `(&mut T)`")
            );
        }
        let mut ty = unwrapped(content.parse()?);
        content.parse::<Option<Token![,]>>()?;
        if !content.is_empty() {
            return Err(content.error("there is only one input: put several values in a struct"));
        }
        // Systems never get this lifetime, and `'static` here would make those behind it pass for `'static` too.
        if let Type::Reference(to) = &mut ty
            && to.mutability.is_some()
        {
            to.lifetime = None;
        }
        let mut refusal = Refusal(None);
        refusal.walk(&mut ty);
        refusal.0.map_or(Ok(Self(Some(ty))), Err)
    }

    pub(super) fn is_none(&self) -> bool {
        self.0.is_none()
    }

    /// The name of the parameter, which the user's tokens cannot see.
    pub(super) fn name() -> Ident {
        Ident::new("input", Span::mixed_site())
    }

    /// The parameter of a function that takes this input.
    pub(super) fn parameter(&self) -> Option<TokenStream> {
        let name = Self::name();
        self.0.as_ref().map(|ty| quote!(#name: #ty))
    }

    /// The expression that lends that parameter to systems.
    pub(super) fn lend(&self, private: &TokenStream) -> TokenStream {
        let name = Self::name();
        match &self.0 {
            None => quote!(#private::NoInput),
            Some(Type::Reference(to)) if to.mutability.is_some() => {
                quote!(#private::Exclusive::new(#name))
            }
            Some(Type::Reference(_)) => quote!(#private::Shared::new(#name)),
            Some(_) => quote!(#private::Owned::new(&#name)),
        }
    }

    /// The generic parameters and the bounds of `impl Fits<__G>` for a schedule with this input.
    pub(super) fn generics(&self, private: &TokenStream) -> (TokenStream, Vec<WherePredicate>) {
        let (gives, mut ty) = match &self.0 {
            None => return (quote!(__G), Vec::new()),
            Some(Type::Reference(to)) if to.mutability.is_some() => {
                (quote!(GivesMut), unwrapped((*to.elem).clone()))
            }
            Some(whole @ Type::Reference(to)) => match &to.lifetime {
                Some(lifetime) if lifetime.ident != "_" => (quote!(GivesRef), whole.clone()),
                _ => (quote!(Gives), unwrapped((*to.elem).clone())),
            },
            Some(ty) => (quote!(Gives), ty.clone()),
        };
        // Behind a reference, a trait object's lifetime is elided too.
        if let Type::TraitObject(object) = &mut ty
            && !object
                .bounds
                .iter()
                .any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
        {
            object.bounds.push(TypeParamBound::Lifetime(Lifetime::new(
                "'_",
                Span::call_site(),
            )));
        }
        let mut named = NameLifetimes::default();
        named.walk(&mut ty);
        let lifetimes = named.0;
        (
            quote!(#(#lifetimes,)* __G: #private::#gives<#ty, Self>),
            implied_bounds(&ty),
        )
    }
}

/// Finds what would make the input generic.
struct Refusal(Option<Error>);

impl Visitor for Refusal {
    fn at_type(&mut self, ty: &mut Type) {
        if let Type::ImplTrait(_) | Type::Infer(_) = ty {
            let message =
                "an input is one type: name it, or use a trait object such as `&dyn Trait`";
            self.0
                .get_or_insert_with(|| Error::new_spanned(&*ty, message));
        }
    }
}

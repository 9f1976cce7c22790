//! `In` and `InMut`, which are known by name because their types may borrow.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, Generics, Lifetime, PathArguments, Signature, Type, parse_quote};

use super::syntax::{Function, Parameter};
use crate::lifetimes::{MakeStatic, NameLifetimes, implied_bounds, unwrapped};
use crate::walk::Visitor;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Shared,
    /// `In<&T>`, which is the same input as `In<T>` under `(&T)`.
    Reference,
    Exclusive,
}

pub(super) struct Input {
    kind: Kind,
    /// The argument, as the function is called with it: every named lifetime is `'static`.
    ty: Type,
    /// The argument, with the lifetimes in `free` as they were written.
    borrowing: Type,
    /// The named lifetimes that the function takes any of.
    free: Vec<Lifetime>,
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
        // appears nowhere else, since nothing that borrows for it can then leave the call. Tokens only
        // suggest which those are, and `keeps_no_borrow` has the compiler confirm it.
        let (free, tied): (Vec<_>, _) = signature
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
        MakeStatic(tied).walk(&mut ty);
        let borrowing = ty.clone();
        MakeStatic(free.clone()).walk(&mut ty);
        Some(Self {
            kind,
            ty,
            borrowing,
            free,
        })
    }

    /// The argument, with a new name for each lifetime that the function takes any of.
    fn generic(&self, lifetimes: &mut NameLifetimes) -> Type {
        let mut ty = self.borrowing.clone();
        for free in &self.free {
            if mentions(ty.to_token_stream(), free) > 0 {
                Rename(free, lifetimes.fresh()).walk(&mut ty);
            }
        }
        lifetimes.walk(&mut ty);
        ty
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
        named: &mut NamedInputs,
    ) -> (TokenStream, TokenStream) {
        let ty = named.name(self);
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

/// The inputs of one system, with names for their lifetimes.
#[derive(Default)]
pub(super) struct NamedInputs {
    lifetimes: NameLifetimes,
    /// By shape. Inputs of one shape share their names, or the compiler could not tell their bounds apart.
    types: Vec<(String, Type)>,
}

impl NamedInputs {
    fn name(&mut self, input: &Input) -> Type {
        let shape = input
            .generic(&mut NameLifetimes::default())
            .to_token_stream()
            .to_string();
        if let Some((_, ty)) = self.types.iter().find(|(known, _)| *known == shape) {
            return ty.clone();
        }
        let ty = input.generic(&mut self.lifetimes);
        self.types.push((shape, ty.clone()));
        ty
    }

    /// Adds the lifetimes to `generics`, with the bounds that a function's signature would imply.
    pub(super) fn declare(self, generics: &mut Generics) {
        for lifetime in self.lifetimes.0 {
            generics.params.insert(0, parse_quote!(#lifetime));
        }
        for (_, ty) in &self.types {
            generics
                .make_where_clause()
                .predicates
                .extend(implied_bounds(ty));
        }
    }
}

/// If an input of `function` borrows: a method, never called, that compiles only if `function` takes
/// that borrow however short it is, and returns none of it.
pub(super) fn keeps_no_borrow(private: &TokenStream, function: &Function) -> Option<TokenStream> {
    let (mut lifetimes, mut inputs) = (NameLifetimes::default(), Vec::new());
    let mut argument = |parameter: &Parameter| {
        let Some(input) = &parameter.input else {
            let ty = &parameter.ty;
            return quote!(#private::item_of::<#ty>());
        };
        let (name, ty) = (
            format_ident!("__ecs_{}", inputs.len()),
            input.generic(&mut lifetimes),
        );
        inputs.push(match input.kind {
            Kind::Exclusive => quote!(#name: #private::InMut<'_, #ty>),
            Kind::Shared | Kind::Reference => quote!(#name: #private::In<'_, #ty>),
        });
        name.into_token_stream()
    };
    let arguments: Vec<_> = function.parameters.iter().map(&mut argument).collect();
    let (lifetimes, path) = (lifetimes.0, &function.path);
    let mut name = format_ident!("__ecs_check_{}", function.name);
    name.set_span(Span::call_site());
    (!lifetimes.is_empty()).then(|| {
        quote! {
            fn #name<#(#lifetimes),*>(#(#inputs),*) {
                #private::borrows_nothing(#path(#(#arguments),*));
            }
        }
    })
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

struct Rename<'a>(&'a Lifetime, Lifetime);

impl Visitor for Rename<'_> {
    fn at_lifetime(&mut self, lifetime: &mut Lifetime) {
        if lifetime == self.0 {
            *lifetime = self.1.clone();
        }
    }
}

//! The identity of a type: `#[derive(Keyed)]`, and the part of every other macro that does the same.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::{DeriveInput, GenericParam, Generics, Type, parse_quote};

use crate::lending::detached;
use crate::lifetimes::{MakeStatic, without_lifetimes};
use crate::options::{Known, Options, is_named, mistake_in};
use crate::saving::{self, Saving};
use crate::stored::Family;
use crate::walk::Visitor;

pub(crate) fn derive(input: TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(input)?;
    let mut options = derive_options_of("keyed", &saving::OPTIONS[1..3], &input);
    refuse_lifetimes(&input.generics)?;
    let names = Saving::parse(&mut options).names;
    let errors = options.errors();
    let keyed = Family::Keyed.derived_key(&options, &input, &names);
    Ok(quote!(#errors #keyed))
}

/// The options of a derive that takes only `crate`.
pub(crate) fn derive_options(name: &str, input: &DeriveInput) -> Options {
    derive_options_of(name, &[], input)
}

fn derive_options_of(name: &str, known: &Known, input: &DeriveInput) -> Options {
    let mut options = Options::parse(name, known, TokenStream::new());
    input
        .attrs
        .iter()
        .filter(|it| is_named(it, name))
        .for_each(|it| options.add_attribute(name, known, it));
    options
}

pub(crate) fn refuse_lifetimes(generics: &Generics) -> syn::Result<()> {
    match generics.lifetimes().next() {
        Some(lifetime) => Err(mistake_in(
            lifetime,
            "a world outlives any borrow, so this type cannot have a lifetime: let it own its data",
        )),
        None => Ok(()),
    }
}

/// `impl Keyed` for a struct or an enum, with `'static` for its lifetimes.
pub(crate) fn implement(private: &TokenStream, input: &DeriveInput) -> TokenStream {
    implement_as(
        private,
        &quote!(#private::Keyed),
        input,
        &TokenStream::new(),
    )
}

/// The same, where the trait has the name `keyed`, and the call `names` gives the type its names in saves.
pub(crate) fn implement_as(
    private: &TokenStream,
    keyed: &TokenStream,
    input: &DeriveInput,
    names: &TokenStream,
) -> TokenStream {
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let mut this: Type = parse_quote!(#name #arguments);
    MakeStatic::all_of(&input.generics).walk(&mut this);
    let generics = bounded(private, &without_lifetimes(&input.generics));
    let (parameters, _, predicates) = generics.split_for_impl();
    let ty = describe(private, &name.unraw().to_string(), &generics);
    quote! {
        unsafe impl #parameters #keyed for #this #predicates {
            const TYPE: &'static #private::Type = #ty #names;
        }
    }
}

/// `generics`, with every type parameter `Keyed`.
pub(crate) fn bounded(private: &TokenStream, generics: &Generics) -> Generics {
    bounded_by(generics, &quote!(#private::Keyed))
}

/// `generics`, with more bounds on every type parameter.
pub(crate) fn bounded_by(generics: &Generics, bounds: &TokenStream) -> Generics {
    let mut bounded = generics.clone();
    for parameter in generics.type_params() {
        let name = detached(&parameter.ident);
        bounded
            .make_where_clause()
            .predicates
            .push(parse_quote!(#name: #bounds));
    }
    bounded
}

/// An expression for the `&'static Type` of `Self`.
pub(crate) fn describe(private: &TokenStream, name: &str, generics: &Generics) -> TokenStream {
    let arguments = generics
        .params
        .iter()
        .filter_map(|parameter| match parameter {
            GenericParam::Type(syn::TypeParam { ident, .. }) => {
                Some(quote!(#private::Argument::Type(<#ident as #private::Keyed>::TYPE)))
            }
            GenericParam::Const(syn::ConstParam { ident, .. }) => {
                Some(quote!(#private::Argument::Value(#ident as ::core::primitive::i128)))
            }
            GenericParam::Lifetime(_) => None,
        });
    if generics.params.is_empty() {
        return quote!(&#private::plain_type::<Self>(::core::module_path!(), #name, #private::site!()));
    }
    quote! {
        &#private::Type::new::<Self>(::core::module_path!(), #name, #private::site!(), #private::Form::Named, &[#(#arguments),*])
    }
}

/// Whether `tokens` have the name of a type or const parameter of `generics`.
pub(crate) fn names_a_parameter(tokens: TokenStream, generics: &Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => names_a_parameter(group.stream(), generics),
        TokenTree::Ident(name) => {
            let types = generics.type_params().map(|it| &it.ident);
            (types.chain(generics.const_params().map(|it| &it.ident)))
                .any(|it| it.unraw() == name.unraw())
        }
        _ => false,
    })
}

//! `#[state]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use crate::options::{Form, Known, is_named, mistake};
use crate::pattern::StatePattern;
use crate::stored::{DefaultValue, Family, Stored, is_generic};

const OPTIONS: &Known = &[
    ("within", Form::Value("Screen::Play")),
    ("debug", Form::Flag),
];

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let mut stored = Stored::of_attribute(&["state"], Family::Resource, OPTIONS, options, item)?;
    let is_resource =
        |it: &mut syn::Attribute| is_named(it, "resource") || is_named(it, "configuration");
    for attribute in stored.item.attrs.extract_if(.., is_resource) {
        (stored.options).refuse(attribute, "a state is a resource already: remove this");
    }
    let within = stored.options.value("within").cloned().and_then(|tokens| {
        let pattern = syn::parse2::<StatePattern>(tokens);
        pattern
            .map_err(|error| stored.options.note(mistake(error.span(), error)))
            .ok()
    });
    let (private, mut generics) = (stored.options.private(), stored.generics());
    let within = match within.map(|it| it.call(&private, "state_pattern", &quote!())) {
        Some(pattern) => quote!(Some(#pattern)),
        None => quote!(None),
    };
    if is_generic(&generics) {
        generics.make_where_clause().predicates.push(parse_quote! {
            Self: ::core::clone::Clone + ::core::default::Default + ::core::cmp::PartialEq
        });
    }
    let data = quote!(<Self as #private::Resource>::DATA);
    let value = stored.value_type(&data, DefaultValue::OfState, &[]);
    let description = stored.data(&quote! {
        Resource(#private::ResourceData {
            configuration: false,
            supplied: true,
            state: ::core::option::Option::Some(#private::state_info::<Self>),
        })
    });
    let items = quote! {
        const DATA: &'static #private::Data = #description;
        const VALUE: &'static #private::TypeInfo = &#value;
    };
    let resource = stored.implement(&quote!(Resource), &generics, &items);
    let (item, name) = (&stored.item, &stored.item.ident);
    if is_generic(&generics) {
        let bounds = parse_quote!(Self: #private::Resource);
        generics.make_where_clause().predicates.push(bounds);
    }
    let (parameters, arguments, predicates) = generics.split_for_impl();
    Ok(quote! {
        #item
        #resource
        unsafe impl #parameters #private::State for #name #arguments #predicates {
            const WITHIN: ::core::option::Option<&'static #private::StatePattern> = ::core::option::Option::#within;
        }
    })
}

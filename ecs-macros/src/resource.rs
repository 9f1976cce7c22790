//! `#[resource]`, `#[derive(Resource)]`, `#[configuration]` and `#[event]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::options::{Form, Known, is_named};
use crate::stored::{DefaultValue, Family, Stored};
use crate::target;

const OPTIONS: &Known = &[
    ("clone", Form::Flag),
    ("debug", Form::Flag),
    ("transient", Form::Flag),
    ("default", Form::Flag),
];

const EVENT_OPTIONS: &Known = &[
    ("clone", Form::Flag),
    ("debug", Form::Flag),
    ("transient", Form::Flag),
    ("max_backlog", Form::Value("10_000")),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Macro {
    Resource,
    Configuration,
    Event,
}

pub(crate) fn attribute(
    mut which: Macro,
    options: TokenStream,
    item: TokenStream,
) -> syn::Result<TokenStream> {
    if which == Macro::Resource
        && syn::parse2::<DeriveInput>(item.clone())
            .is_ok_and(|item| item.attrs.iter().any(|it| is_named(it, "configuration")))
    {
        which = Macro::Configuration;
    }
    let mut stored = match which {
        Macro::Resource => {
            Stored::of_attribute(&["resource"], Family::Resource, OPTIONS, options, item)?
        }
        Macro::Configuration => Stored::of_attribute(
            &["configuration", "resource"],
            Family::Resource,
            OPTIONS,
            options,
            item,
        )?,
        Macro::Event => {
            if let Some(both) = target::decide_cfg(&options, &item) {
                return Ok(both);
            }
            match Stored::of_attribute(
                &["event"],
                Family::Event,
                EVENT_OPTIONS,
                options,
                item.clone(),
            ) {
                Ok(stored) => stored,
                Err(error) => {
                    let (error, item) = (error.into_compile_error(), target::without_marks(item));
                    return Ok(quote!(#error #item));
                }
            }
        }
    };
    let addressed = (which == Macro::Event).then(|| target::extract(&mut stored));
    let (item, expansion) = (&stored.item, expand(which, &stored));
    Ok(quote!(#item #expansion #addressed))
}

pub(crate) fn derive(item: TokenStream) -> syn::Result<TokenStream> {
    Ok(expand(
        Macro::Resource,
        &Stored::of_derive("resource", Family::Resource, OPTIONS, item)?,
    ))
}

fn expand(which: Macro, stored: &Stored) -> TokenStream {
    let (options, private) = (&stored.options, stored.options.private());
    let (configuration, supplied) = (which == Macro::Configuration, options.has("default"));
    let (name, kind) = match which {
        Macro::Event => (quote!(Event), quote!(Event)),
        Macro::Resource | Macro::Configuration => (
            quote!(Resource),
            quote!(Resource(#private::ResourceData { configuration: #configuration, supplied: #supplied, state: ::core::option::Option::None })),
        ),
    };
    let default = match DefaultValue::if_option(options, "default") {
        // A fork falls back on it.
        DefaultValue::Unused if options.has("transient") => DefaultValue::Found,
        default => default,
    };
    let mut generics = stored.generics();
    default.require(&mut generics);
    let value = stored.value_type(&quote!(<Self as #private::#name>::DATA), default, &[]);
    let max_backlog = options
        .value("max_backlog")
        .map(|count| quote!(const MAX_BACKLOG: ::core::primitive::usize = #count;));
    let description = stored.data(&kind);
    let items = quote! {
        #max_backlog
        const DATA: &'static #private::Data = #description;
        const VALUE: &'static #private::TypeInfo = &#value;
    };
    stored.implement(&name, &generics, &items)
}

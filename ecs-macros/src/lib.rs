//! The procedural macros of `ecs`. Depend on `ecs`, which re-exports and documents them.
#![forbid(unsafe_code)]
#![expect(
    missing_docs,
    reason = "`ecs` documents each where it re-exports it, with examples that can run there"
)]

mod bundle;
mod component;
mod contract;
mod deprecated;
mod keyed;
mod lifetimes;
mod options;
mod query_data;
mod resource;
mod schedule;
mod stored;
mod system;
#[cfg(test)]
mod tests;
mod tuple;
mod walk;

use proc_macro::TokenStream;

/// The expansion of an attribute, or else its error beside the item as it was.
fn attribute(
    options: TokenStream,
    item: TokenStream,
    expand: impl FnOnce(
        proc_macro2::TokenStream,
        proc_macro2::TokenStream,
    ) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    match expand(options.into(), item.clone().into()) {
        Ok(expansion) => deprecated::allow_in(expansion, item.into()).into(),
        Err(error) => [error.into_compile_error().into(), item]
            .into_iter()
            .collect(),
    }
}

fn derive(
    item: TokenStream,
    expand: fn(proc_macro2::TokenStream) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    expand(item.clone().into())
        .map(|expansion| deprecated::allow_in(expansion, item.into()))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[proc_macro_attribute]
pub fn component(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        component::attribute(component::Macro::Component, options, item)
    })
}

#[proc_macro_attribute]
pub fn entity_kind(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        component::attribute(component::Macro::EntityKind, options, item)
    })
}

#[proc_macro_attribute]
pub fn resource(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        resource::attribute(resource::Macro::Resource, options, item)
    })
}

#[proc_macro_attribute]
pub fn configuration(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        resource::attribute(resource::Macro::Configuration, options, item)
    })
}

#[proc_macro_attribute]
pub fn event(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        resource::attribute(resource::Macro::Event, options, item)
    })
}

#[proc_macro_attribute]
pub fn contract(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, contract::attribute)
}

#[proc_macro_attribute]
pub fn tuple(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, tuple::attribute)
}

#[proc_macro_attribute]
pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        system::attribute(system::Macro::System, options, item)
    })
}

#[proc_macro_attribute]
pub fn solver_action(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        system::attribute(system::Macro::SolverAction, options, item)
    })
}

#[proc_macro_attribute]
pub fn condition(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute(options, item, |options, item| {
        system::attribute(system::Macro::Condition, options, item)
    })
}

#[proc_macro_derive(Component, attributes(component))]
pub fn derive_component(item: TokenStream) -> TokenStream {
    derive(item, component::derive)
}

#[proc_macro_derive(Resource, attributes(resource))]
pub fn derive_resource(item: TokenStream) -> TokenStream {
    derive(item, resource::derive)
}

#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn derive_bundle(item: TokenStream) -> TokenStream {
    derive(item, bundle::derive)
}

#[proc_macro_derive(QueryData, attributes(query_data))]
pub fn derive_query_data(item: TokenStream) -> TokenStream {
    derive(item, query_data::derive)
}

#[proc_macro_derive(Keyed, attributes(keyed))]
pub fn derive_keyed(item: TokenStream) -> TokenStream {
    derive(item, keyed::derive)
}

#[proc_macro]
pub fn schedule(tokens: TokenStream) -> TokenStream {
    schedule::schedule(tokens.into()).into()
}

#[proc_macro]
pub fn solver(tokens: TokenStream) -> TokenStream {
    schedule::solver(tokens.into()).into()
}

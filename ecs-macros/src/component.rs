//! `#[component]`, `#[derive(Component)]` and `#[entity_kind]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Type, parse_quote};

use crate::contract::{Implements, checked};
use crate::options::{Form, Known, Options, is_named};
use crate::stored::{DefaultValue, Family, Stored, is_generic};

const OPTIONS: &Known = &[
    ("implements", Form::List("Contract, ..")),
    ("on", Form::List("Kind, ..")),
    ("requires", Form::List("Component, ..")),
    ("cleanup", Form::Flag),
    ("read_only", Form::Flag),
    ("sparse", Form::Flag),
    ("on_insert", Form::Value("function")),
    ("on_remove", Form::Value("function")),
    ("transient", Form::Flag),
    ("clone", Form::Flag),
    ("debug", Form::Flag),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Macro {
    Component,
    EntityKind,
}

pub(crate) fn attribute(
    mut which: Macro,
    options: TokenStream,
    item: TokenStream,
) -> syn::Result<TokenStream> {
    if syn::parse2::<DeriveInput>(item.clone())
        .is_ok_and(|item| item.attrs.iter().any(|it| is_named(it, "entity_kind")))
    {
        which = Macro::EntityKind;
    }
    let names = match which {
        Macro::Component => ["component", "entity_kind"],
        Macro::EntityKind => ["entity_kind", "component"],
    };
    let mut stored = Stored::of_attribute(&names, Family::Component, OPTIONS, options, item)?;
    let (expansion, item) = (expand(which, &mut stored), &stored.item);
    Ok(quote!(#item #expansion))
}

pub(crate) fn derive(item: TokenStream) -> syn::Result<TokenStream> {
    Ok(expand(
        Macro::Component,
        &mut Stored::of_derive("component", Family::Component, OPTIONS, item)?,
    ))
}

fn expand(which: Macro, stored: &mut Stored) -> TokenStream {
    let options = &mut stored.options;
    let (private, implements) = (options.private(), Implements::parse(options));
    let (on, requires) = (options.list::<Type>("on"), options.list::<Type>("requires"));
    let on = on.iter().map(|kind| quote!(#private::kind::<#kind>()));
    let requires = requires
        .iter()
        .map(|ty| quote!(#private::Required::of::<#ty>()));
    let role = match which {
        Macro::EntityKind => {
            for name in ["on", "cleanup", "sparse"] {
                if let Some(option) = options.find(name).cloned() {
                    options.refuse(option, format!("a kind is in its entity's table from spawn to despawn, so it cannot be `{name}`"));
                }
            }
            quote!(Kind)
        }
        Macro::Component if options.has("cleanup") => quote!(Cleanup),
        Macro::Component => quote!(Plain),
    };
    let (read_only, sparse) = (
        options.has("read_only"),
        options.has("sparse") && which == Macro::Component,
    );
    let place = if sparse {
        quote!(InSparseSet)
    } else {
        quote!(InTable)
    };
    let (on_insert, on_remove) = (hook(options, "on_insert"), hook(options, "on_remove"));
    let default = DefaultValue::if_option(options, "transient");
    let mut generics = stored.generics();
    default.require(&mut generics);
    implements.require(&mut generics);

    let (name, contracts) = (&stored.item.ident, implements.data());
    let (data, check) = checked(
        &private,
        [&quote!(Component), &quote!(QueryTarget)],
        name,
        &generics,
        implements.span(),
    );
    let value = stored.value_type(&data, default, &implements.casts());
    let description = stored.data(&quote! {
        Component(#private::ComponentData {
            role: #private::Role::#role,
            read_only: #read_only,
            sparse: #sparse,
            on: &[#(#on),*],
            implements: &[#(#contracts),*],
        })
    });
    let items = quote! {
        const DATA: &'static #private::Data = #description;
        const INFO: &'static #private::ComponentInfo = &#private::ComponentInfo {
            value: #value,
            requires: &[#(#requires),*],
            on_insert: #on_insert,
            on_remove: #on_remove,
        };
        type ComponentFetch = #private::#place;
    };
    let component = stored.implement(&quote!(Component), &generics, &items);
    let kind = (which == Macro::EntityKind).then(|| {
        if is_generic(&generics) {
            let predicates = &mut generics.make_where_clause().predicates;
            predicates.push(parse_quote!(Self: #private::Component));
        }
        let (parameters, arguments, predicates) = generics.split_for_impl();
        quote!(#[doc(hidden)] impl #parameters #private::Kind for #name #arguments #predicates {})
    });
    quote!(#component #kind #check)
}

fn hook(options: &Options, name: &str) -> TokenStream {
    let (private, Some(function)) = (options.private(), options.value(name)) else {
        return quote!(::core::option::Option::None);
    };
    // Safety: a hook is given a live value of its component.
    quote! {
        ::core::option::Option::Some(|__value, __entity, __commands| {
            let __hook: fn(&Self, #private::Entity, &mut #private::Commands<'_>) = #function;
            __hook(unsafe { &*__value.cast::<Self>() }, __entity, __commands);
        })
    }
}

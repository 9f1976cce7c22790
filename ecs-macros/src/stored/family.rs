//! Lets one type have several declarations, as `#[component] #[resource]`, of which just one may
//! implement `Keyed`.
//!
//! A macro sees the attributes that have not expanded yet, and the options of derives. So it leaves
//! `Keyed` to any other declaration that it sees. Two derives in one list cannot see each other, and
//! agree through a name instead.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{DeriveInput, Ident, Path, Token};

use crate::keyed;
use crate::options::{Options, is_named};

/// The macros that declare a type to be one kind of thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Component,
    Resource,
    Event,
    Tuple,
    Relation,
    Bundle,
    Keyed,
}

impl Family {
    /// The family of an attribute or a derive. One with the path of another crate has none.
    fn of(path: &Path, options: &Options) -> Option<Self> {
        let (first, last) = (path.segments.first()?, path.segments.last()?);
        let krate = options.krate().into_iter().last()?.to_string();
        let is_local = ["crate", "self", "super", "$crate"].contains(&&*first.ident.to_string());
        if path.segments.len() > 1 && !is_local && !path.segments.iter().any(|it| it.ident == krate)
        {
            return None;
        }
        match &*last.ident.to_string() {
            "component" | "entity_kind" | "Component" => Some(Self::Component),
            "resource" | "configuration" | "state" | "Resource" => Some(Self::Resource),
            "event" => Some(Self::Event),
            "tuple" => Some(Self::Tuple),
            "relation" => Some(Self::Relation),
            "bundle" | "Bundle" => Some(Self::Bundle),
            _ => None,
        }
    }

    /// `impl Keyed` for the item of an attribute, unless another declaration will give it.
    pub(crate) fn attribute_key(
        self,
        options: &Options,
        item: &DeriveInput,
        names: &TokenStream,
    ) -> TokenStream {
        let derives = item.attrs.iter().filter(|it| is_named(it, "derive"));
        let derives: Vec<Path> = derives
            .filter_map(|it| {
                it.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
                    .ok()
            })
            .flatten()
            .collect();
        let mut paths = item.attrs.iter().map(|it| it.path()).chain(&derives);
        if paths.any(|path| Self::of(path, options).is_some_and(|family| family != self)) {
            return TokenStream::new();
        }
        let private = options.private();
        keyed::implement_as(&private, &quote!(#private::Keyed), item, names)
    }

    /// The same for the item of a derive. If that has options, an attribute below it sees them and
    /// leaves `Keyed` to the derive.
    pub(crate) fn derived_key(
        self,
        options: &Options,
        item: &DeriveInput,
        names: &TokenStream,
    ) -> TokenStream {
        let seen: Vec<_> = (item.attrs.iter())
            .filter_map(|it| Self::of(it.path(), options))
            .collect();
        if !seen.is_empty() && !seen.contains(&self) {
            return TokenStream::new();
        }
        // `Resource` implements the trait of the shared name, which it imports with a glob. The other
        // derives shadow that import with a trait that means nothing.
        let (private, name) = (options.private(), shared_name(&item.ident));
        match self {
            // A path that the user gave might not resolve inside the module.
            Self::Resource if options.has_default_crate() => {
                let module = format_ident!("{}_glob", name.to_string().to_lowercase());
                let keyed = keyed::implement_as(&private, &quote!(#name), item, names);
                quote! {
                    #[doc(hidden)]
                    mod #module { pub(super) use #private::Keyed as #name; }
                    use #module::*;
                    #keyed
                }
            }
            Self::Component | Self::Bundle if options.has_default_crate() => {
                let keyed = keyed::implement_as(&private, &quote!(#private::Keyed), item, names);
                quote!(use #private::KeyedAlready as #name; #keyed)
            }
            _ => keyed::implement_as(&private, &quote!(#private::Keyed), item, names),
        }
    }
}

/// A name that all derives on the type `name` arrive at, and those on its namesakes do not.
fn shared_name(name: &Ident) -> Ident {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    if proc_macro::is_available() {
        let span = name.span().unwrap();
        (span.file(), span.line(), span.column()).hash(&mut hasher);
    }
    format_ident!("__EcsKeyed{:x}", hasher.finish())
}

//! Bounds the impl of a stored type or a bundle, so that a wrong field gives one error.
//! `ecs/src/private/fields.rs` says how that works.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Data, DeriveInput, Field, Generics, Meta, WherePredicate, parse_quote};

use super::{Family, is_generic};

/// A type that is spelt with these names alone is thread-safe, and spares rustc the check. If one of
/// them means something else, rustc still refuses the type, in its own words.
const THREAD_SAFE: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
    str String Vec Option Box Duration Entity Vec2 Vec3 Vec4 Quat Mat4";

fn is_thread_safe(ty: TokenStream) -> bool {
    ty.into_iter().all(|token| match token {
        TokenTree::Group(group) => is_thread_safe(group.stream()),
        TokenTree::Ident(name) => THREAD_SAFE.split(' ').any(|it| name == it),
        _ => true,
    })
}

/// `items` as the implementation of the trait `name`, with the checks that suit `family`.
pub(crate) fn implement(
    private: &TokenStream,
    family: Family,
    item: &DeriveInput,
    generics: &Generics,
    name: &TokenStream,
    items: &TokenStream,
) -> TokenStream {
    let (ty, items) = (&item.ident, quote!({ #items }));
    let implement = |bound: Option<TokenStream>| {
        let mut generics = generics.clone();
        let predicate = bound.map(|bound| -> WherePredicate { parse_quote!(Self: #bound) });
        generics.make_where_clause().predicates.extend(predicate);
        let (parameters, arguments, predicates) = generics.split_for_impl();
        quote!(unsafe impl #parameters #name for #ty #arguments #predicates #items)
    };
    // The user's docs show the impl without the bounds that only improve errors.
    let both = |bound, documented| {
        let (compiled, documented) = (implement(Some(bound)), implement(documented));
        quote!(#[cfg(not(doc))] #compiled #[cfg(doc)] #documented)
    };
    if is_generic(generics) && family != Family::Bundle {
        let documented = quote!(::core::marker::Send + ::core::marker::Sync);
        return both(quote!(#private::ThreadSafe), Some(documented));
    }
    let checks = checks(family, item);
    if checks.is_empty() {
        return implement(None);
    }
    let (by, lints) = (family as u8, allowed(&item.attrs));
    let implementation = both(quote!(#private::Checked<#by>), None);
    quote! {
        #lints
        #[doc(hidden)]
        impl #private::Proven<#by> for #ty {
            type Proof = #private::Proof<{ use #private::{Fields as __EcsFields, ThreadBound as _}; #checks __EcsFields::<()>::CHECKED }>;
        }
        #implementation
    }
}

fn checks(family: Family, item: &DeriveInput) -> TokenStream {
    let fields: Vec<(&[Attribute], &Field)> = match &item.data {
        _ if is_generic(&item.generics) => Vec::new(),
        Data::Struct(data) => data.fields.iter().map(|field| (&[][..], field)).collect(),
        Data::Enum(data) => (data.variants.iter())
            .flat_map(|variant| {
                variant
                    .fields
                    .iter()
                    .map(|field| (&variant.attrs[..], field))
            })
            .collect(),
        Data::Union(data) => data
            .fields
            .named
            .iter()
            .map(|field| (&[][..], field))
            .collect(),
    };
    let check = |(outer, field): (&[Attribute], &Field)| {
        let (attrs, ty) = ([outer, &field.attrs].concat(), &field.ty);
        // A `cfg_attr` might remove the field, and its type with it.
        let may_vanish = |it: &Attribute| {
            it.path().is_ident("cfg_attr")
                && it.meta.to_token_stream().to_string().matches("cfg").count() > 1
        };
        let function = match family {
            Family::Bundle => quote!(bundled),
            _ if is_thread_safe(ty.to_token_stream()) || attrs.iter().any(may_vanish) => {
                return None;
            }
            _ => quote!(stored),
        };
        let cfgs = attrs.iter().filter(|it| it.path().is_ident("cfg"));
        let (name, lints) = (&item.ident, allowed(&attrs));
        Some(quote!(#(#cfgs)* #lints let _ = __EcsFields::<#name>::#function::<#ty>;))
    };
    fields.into_iter().filter_map(check).collect()
}

/// The lints that the user has silenced around a type, for the place that names it again.
fn allowed(attrs: &[Attribute]) -> TokenStream {
    let allow = |attr: &Attribute| match &attr.meta {
        Meta::List(list) if list.path.is_ident("allow") || list.path.is_ident("expect") => {
            let lints = &list.tokens;
            Some(quote!(#[allow(#lints)]))
        }
        _ => None,
    };
    attrs.iter().filter_map(allow).collect()
}

//! Declaring a deprecated item is no use of it, although the expansion names it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Attribute;
use syn::parse::{ParseStream, Parser};

fn is_deprecated(item: TokenStream) -> bool {
    let attributes = |input: ParseStream<'_>| {
        let attributes = input.call(Attribute::parse_outer)?;
        input.parse::<TokenStream>().map(|_| attributes)
    };
    let attributes = attributes.parse2(item).unwrap_or_default();
    attributes.iter().any(|it| it.path().is_ident("deprecated"))
}

/// The `expansion` of `item`, in which what the macro added may name it.
pub(crate) fn allow_in(expansion: TokenStream, item: TokenStream) -> TokenStream {
    let file = is_deprecated(item).then(|| syn::parse2::<syn::File>(expansion.clone()));
    let Some(Ok(file)) = file else {
        return expansion;
    };
    let items = file.items.iter().map(|item| {
        let is_added = !is_deprecated(item.to_token_stream());
        let allow = is_added.then(|| quote!(#[allow(deprecated)]));
        quote!(#allow #item)
    });
    items.collect()
}

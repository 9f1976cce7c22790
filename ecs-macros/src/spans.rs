//! Spans that send rustc's errors to the user's tokens.
//!
//! An editor takes every name that has the span of a user's token for a meaning of that token: it shows
//! it on hovering, and offers it as a definition. So the macros' own names get empty spans beside it.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

/// The empty span at the start of `span`.
pub(crate) fn before(span: Span) -> Span {
    if proc_macro::is_available() {
        span.unwrap().start().into()
    } else {
        span
    }
}

/// The empty span at the end of `span`.
pub(crate) fn after(span: Span) -> Span {
    if proc_macro::is_available() {
        span.unwrap().end().into()
    } else {
        span
    }
}

/// `<owner>::function(arguments)`. Both the call and its path reach from `first` to `last`.
pub(crate) fn call_at(
    (first, last): (Span, Span),
    owner: &impl ToTokens,
    function: &str,
    arguments: &impl ToTokens,
) -> TokenStream {
    let function = syn::Ident::new(function, after(last));
    let mut call = quote_spanned!(first=> <#owner>);
    call.extend(quote_spanned!(last=> ::#function(#arguments)));
    call
}

/// `tokens`, reaching from `first` to `last`. The last of them is no name.
pub(crate) fn moved(tokens: &TokenStream, (first, last): (Span, Span)) -> TokenStream {
    let mut tokens: Vec<_> = tokens.clone().into_iter().collect();
    if let [head, .., tail] = &mut tokens[..] {
        head.set_span(before(first));
        tail.set_span(last);
    }
    tokens.into_iter().collect()
}

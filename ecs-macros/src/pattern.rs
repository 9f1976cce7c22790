//! The patterns of `within`, `entering`, `leaving` and `during`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, Pat, Result};

use crate::options::{ends, respan};
use crate::spans::{after, moved};
use crate::text::text;

/// Some values of a state. Each alternative is a path through its type.
pub(crate) struct StatePattern(Pat);

const EXPECTED: &str = "expected values of a state, each as a path through its type: `Screen::Menu`, or `Screen::Level(_) | Screen::Menu`. To combine states, nest their blocks; for a condition, write `when`";

impl Parse for StatePattern {
    fn parse(stream: ParseStream<'_>) -> Result<Self> {
        let pattern = Pat::parse_multi_with_leading_vert(stream);
        let pattern = pattern.map_err(|error| Error::new(error.span(), EXPECTED))?;
        check(&pattern)?;
        if !stream.is_empty() && !stream.peek(syn::Token![,]) {
            return Err(stream.error(EXPECTED));
        }
        Ok(Self(pattern))
    }
}

/// A lone name might be a binding, which would match every value.
fn check(pattern: &Pat) -> Result<()> {
    match pattern {
        Pat::Or(alternatives) => alternatives.cases.iter().try_for_each(check),
        Pat::Paren(inner) => check(&inner.pat),
        Pat::Path(_) | Pat::TupleStruct(_) | Pat::Struct(_) => Ok(()),
        _ => Err(Error::new_spanned(pattern, EXPECTED)),
    }
}

impl StatePattern {
    /// As people write it.
    pub(crate) fn text(&self) -> String {
        text(self.0.to_token_stream())
    }

    /// A call of `function` in `private`, with a closure that tests a state, and then `rest`. rustc blames
    /// the pattern for a type that is no state.
    pub(crate) fn call(
        &self,
        private: &TokenStream,
        function: &str,
        rest: &TokenStream,
    ) -> TokenStream {
        let (pattern, state) = (&self.0, Ident::new("__state", Span::mixed_site()));
        let (first, last) = ends(pattern);
        let (private, function) = (respan(private, first), Ident::new(function, after(last)));
        let test = quote!(|#state| { ::core::matches!(*#state, #pattern) });
        let closure = moved(&test, (first, last));
        quote_spanned!(last=> #private::#function(#closure, #rest))
    }
}

//! Lists of any length, as tuples.

use proc_macro2::TokenStream;

/// Joins `parts` into a shallow tree of tuples, since rustc limits how deeply types may nest.
pub(crate) fn balanced(
    parts: Vec<TokenStream>,
    join: &dyn Fn(&[TokenStream]) -> TokenStream,
) -> TokenStream {
    const LONGEST_TUPLE: usize = 16;
    if parts.len() <= LONGEST_TUPLE {
        return join(&parts);
    }
    balanced(parts.chunks(LONGEST_TUPLE).map(join).collect(), join)
}

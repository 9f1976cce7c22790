//! `schedule!` and `solver!`. They only describe their entries; `ecs::plan` does the checking.

mod entries;
mod expand;
mod input;
mod layout;
mod parse;
mod syntax;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

use syntax::Macro;

/// Expands `schedule!`.
pub(crate) fn schedule(tokens: TokenStream) -> TokenStream {
    run(Macro::Schedule, tokens)
}

/// Expands `solver!`.
pub(crate) fn solver(tokens: TokenStream) -> TokenStream {
    run(Macro::Solver, tokens)
}

/// What could be parsed is expanded even after an error, so that its users get no further ones.
fn run(which: Macro, tokens: TokenStream) -> TokenStream {
    let call = parse::call(which, tokens);
    let mut output = call.error.map(syn::Error::into_compile_error).unwrap_or_default();
    for declaration in &call.declarations {
        output.extend(expand::declaration(which, &call.krate, declaration));
    }
    output
}

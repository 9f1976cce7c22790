//! `schedule!` and `solver!`. They only describe their entries; `ecs::plan` does the checking.

mod condition;
mod entries;
mod expand;
mod input;
mod layout;
pub(crate) mod nesting;
mod parse;
mod syntax;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

use self::syntax::Macro;
use crate::options::mistake;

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
    let error = call
        .error
        .map(|error| mistake(error.span(), error).into_compile_error());
    let mut output = error.unwrap_or_default();
    for declaration in &call.declarations {
        output.extend(expand::declaration(which, &call.krate, declaration));
    }
    output
}

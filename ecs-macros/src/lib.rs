//! The procedural macros of `ecs`. Depend on `ecs`, which re-exports them.

mod schedule;

/// Declares a list of systems that any solver can nest.
#[proc_macro]
pub fn schedule(tokens: proc_macro::TokenStream) -> proc_macro::TokenStream {
    schedule::schedule(tokens.into()).into()
}

/// Declares a solver: a type that runs its systems by a plan made at compile time.
#[proc_macro]
pub fn solver(tokens: proc_macro::TokenStream) -> proc_macro::TokenStream {
    schedule::solver(tokens.into()).into()
}

//! `#[system]`, `#[solver_action]`, `#[condition]` and the two kinds of index: parse, check, expand.

mod body;
mod expand;
mod index;
mod input;
mod locals;
mod namesake;
mod parse;
mod syntax;

use proc_macro2::TokenStream;
use quote::quote;
use syn::Item;

pub(crate) use self::locals::{holders, is_local, lists as local_lists};
pub(crate) use self::syntax::{Macro, declared, declared_imports};
use crate::options::{Options, mistake_in};
use crate::{cfg, item};

pub(crate) fn attribute(
    which: Macro,
    given: TokenStream,
    item: TokenStream,
) -> syn::Result<TokenStream> {
    let mut item = item::parse(item)?;
    let mut options = Options::parse(which.name(), which.options(), given.clone());
    if let Some(both) = cfg::decide_one(which.name(), &given, &item) {
        return Ok(both);
    }
    if let Item::Fn(function) = &item
        && let Some(error) = namesake::clash_with_module(function)
    {
        return Ok(quote!(#error #item));
    }
    let system = match &mut item {
        Item::Fn(function) if which.is_index() => {
            let expansion = index::expand(which, &mut options, function);
            body::spare_lints(function);
            let errors = options.errors();
            return Ok(quote!(#errors #item #expansion));
        }
        Item::Fn(function) => {
            let system = parse::function(which, &mut options, function);
            body::spare_lints(function);
            system
        }
        _ if which == Macro::Condition || which.is_index() => {
            let message = format!("`#[{}]` goes on a function", which.name());
            return Err(mistake_in(item, message));
        }
        Item::Impl(block) => parse::block(which, &mut options, block)?,
        _ => {
            return Err(mistake_in(
                item,
                format!(
                    "`#[{}]` goes on a function, or on the `impl` block of a stateful system",
                    which.name()
                ),
            ));
        }
    };
    let expansion = expand::system(&mut options, &system);
    let errors = options.errors();
    Ok(quote!(#errors #item #expansion))
}

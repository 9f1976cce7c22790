//! `cfg` on parameters and methods, which the compiler has not yet applied when an attribute runs.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, FnArg, ImplItem, Item, Signature};

use super::syntax::Macro;

/// If the item has such a `cfg`: the item once for each answer to it, each under the macro again.
pub(super) fn decide_one(
    which: Macro,
    krate: &TokenStream,
    options: &TokenStream,
    item: &Item,
) -> Option<TokenStream> {
    let mut first = None;
    retain(&mut item.clone(), &mut |attrs| {
        first = first.take().or_else(|| attrs.iter().find_map(predicate));
        true
    });
    let first = first?;
    let is_first = |attribute: &Attribute| {
        predicate(attribute).is_some_and(|it| it.to_string() == first.to_string())
    };
    let (mut with, mut without) = (item.clone(), item.clone());
    retain(&mut with, &mut |attrs| {
        attrs.retain(|it| !is_first(it));
        true
    });
    retain(&mut without, &mut |attrs| !attrs.iter().any(is_first));
    let name = format_ident!("{}", which.name());
    Some(quote! {
        #[cfg(#first)] #[#krate::#name(#options)] #with
        #[cfg(not(#first))] #[#krate::#name(#options)] #without
    })
}

fn predicate(attribute: &Attribute) -> Option<TokenStream> {
    let list = attribute
        .meta
        .require_list()
        .ok()
        .filter(|list| list.path.is_ident("cfg"))?;
    Some(list.tokens.clone())
}

/// Keeps the methods and parameters whose attributes pass.
fn retain(item: &mut Item, keep: &mut dyn FnMut(&mut Vec<Attribute>) -> bool) {
    fn parameters(signature: &mut Signature, keep: &mut dyn FnMut(&mut Vec<Attribute>) -> bool) {
        let inputs = std::mem::take(&mut signature.inputs).into_iter();
        signature.inputs.extend(inputs.filter_map(|mut input| {
            let attrs = match &mut input {
                FnArg::Typed(typed) => &mut typed.attrs,
                FnArg::Receiver(receiver) => &mut receiver.attrs,
            };
            keep(attrs).then_some(input)
        }));
    }
    match item {
        Item::Fn(function) => parameters(&mut function.sig, keep),
        Item::Impl(block) => block.items.retain_mut(|item| {
            let ImplItem::Fn(method) = item else {
                return true;
            };
            parameters(&mut method.sig, keep);
            keep(&mut method.attrs)
        }),
        _ => {}
    }
}

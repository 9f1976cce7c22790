//! `cfg` and `cfg_attr` on parameters and methods, which the compiler has not yet applied when an
//! attribute runs.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, FnArg, ImplItem, Item, Meta, Signature, Token};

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
        first = first.take().or_else(|| attrs.iter().find_map(conditional));
        true
    });
    let first = first?.predicate;
    let on_first = |attribute: &Attribute| {
        conditional(attribute).filter(|it| it.predicate.to_string() == first.to_string())
    };
    let (mut with, mut without) = (item.clone(), item.clone());
    retain(&mut with, &mut |attrs| {
        let decided = attrs
            .drain(..)
            .flat_map(|attribute| match on_first(&attribute) {
                Some(conditional) => conditional.attributes.unwrap_or_default(),
                None => vec![attribute],
            });
        *attrs = decided.collect();
        true
    });
    retain(&mut without, &mut |attrs| {
        let is_gone = attrs
            .iter()
            .filter_map(on_first)
            .any(|it| it.attributes.is_none());
        attrs.retain(|it| on_first(it).is_none());
        !is_gone
    });
    let name = format_ident!("{}", which.name());
    Some(quote! {
        #[cfg(#first)] #[#krate::#name(#options)] #with
        #[cfg(not(#first))] #[#krate::#name(#options)] #without
    })
}

struct Conditional {
    predicate: TokenStream,
    /// Those that a `cfg_attr` adds, or `None` for a `cfg`.
    attributes: Option<Vec<Attribute>>,
}

fn conditional(attribute: &Attribute) -> Option<Conditional> {
    let is_cfg = attribute.path().is_ident("cfg");
    if !is_cfg && !attribute.path().is_ident("cfg_attr") {
        return None;
    }
    let arguments = |input: ParseStream<'_>| {
        let mut predicate = TokenStream::new();
        while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            predicate.extend([input.parse::<TokenTree>()?]);
        }
        let added = Punctuated::<Meta, Token![,]>::parse_terminated(input)?;
        let added = added.into_iter().map(|meta| Attribute {
            meta,
            ..attribute.clone()
        });
        Ok(Conditional {
            predicate,
            attributes: (!is_cfg).then(|| added.collect()),
        })
    };
    attribute.parse_args_with(arguments).ok()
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

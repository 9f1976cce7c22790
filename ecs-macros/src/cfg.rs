//! `cfg` and `cfg_attr` on generic parameters, on the parameters and methods of a system, and on the
//! fields and variants of an event. The compiler has not yet applied them when an attribute runs.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Fields, FnArg, GenericParam, Generics, ImplItem, Item, Meta, Signature, Token,
};

/// Does what [`decide_one`] does, if the item may have an attribute among its generic parameters.
pub(crate) fn decide_generic(
    name: &str,
    options: &TokenStream,
    item: &TokenStream,
) -> Option<TokenStream> {
    let mut tokens: Vec<_> = item.clone().into_iter().collect();
    // A `macro_rules!` puts invisible brackets around an `$item`.
    while let [TokenTree::Group(group)] = &tokens[..] {
        tokens = group.stream().into_iter().collect();
    }
    let mut generics = tokens.iter().skip_while(|it| !is_punct(it, '<'));
    generics.find(|it| is_punct(it, '#'))?;
    decide_one(name, options, &crate::item::parse(item.clone()).ok()?)
}

fn is_punct(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == sign)
}

/// The path of `ecs`, from the options of any macro.
fn krate(options: &TokenStream) -> TokenStream {
    let options: Vec<_> = options.clone().into_iter().collect();
    let mut options = options.split(|it| is_punct(it, ','));
    let given = options.find_map(|option| match option {
        [TokenTree::Ident(name), is, path @ ..] if name == "crate" && is_punct(is, '=') => {
            Some(quote!(#(#path)*))
        }
        _ => None,
    });
    given.unwrap_or_else(|| quote!(::ecs))
}

/// If the item has such a `cfg`: the item once for each answer to it, each under the macro again.
pub(crate) fn decide_one(name: &str, options: &TokenStream, item: &Item) -> Option<TokenStream> {
    decide(name, options, item, retain)
}

/// Does what [`decide_one`] does, for a `cfg` on a field or a variant.
pub(crate) fn decide_field(name: &str, options: &TokenStream, item: &Item) -> Option<TokenStream> {
    decide(name, options, item, retain_fields)
}

type Retain = fn(&mut Item, &mut dyn FnMut(&mut Vec<Attribute>) -> bool);

fn decide(name: &str, options: &TokenStream, item: &Item, retain: Retain) -> Option<TokenStream> {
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
    let (krate, name) = (krate(options), format_ident!("{name}"));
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

/// Keeps the methods and parameters of all kinds whose attributes pass.
fn retain(item: &mut Item, keep: &mut dyn FnMut(&mut Vec<Attribute>) -> bool) {
    fn generics(generics: &mut Generics, keep: &mut dyn FnMut(&mut Vec<Attribute>) -> bool) {
        let all = std::mem::take(&mut generics.params).into_iter();
        generics.params.extend(all.filter_map(|mut parameter| {
            let attrs = match &mut parameter {
                GenericParam::Lifetime(it) => &mut it.attrs,
                GenericParam::Type(it) => &mut it.attrs,
                GenericParam::Const(it) => &mut it.attrs,
            };
            keep(attrs).then_some(parameter)
        }));
    }
    fn parameters(signature: &mut Signature, keep: &mut dyn FnMut(&mut Vec<Attribute>) -> bool) {
        generics(&mut signature.generics, keep);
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
        Item::Struct(it) => generics(&mut it.generics, keep),
        Item::Enum(it) => generics(&mut it.generics, keep),
        Item::Union(it) => generics(&mut it.generics, keep),
        Item::Trait(it) => generics(&mut it.generics, keep),
        Item::Impl(block) => {
            generics(&mut block.generics, keep);
            block.items.retain_mut(|item| {
                let ImplItem::Fn(method) = item else {
                    return true;
                };
                parameters(&mut method.sig, keep);
                keep(&mut method.attrs)
            });
        }
        _ => {}
    }
}

/// Keeps the variants and fields whose attributes pass.
fn retain_fields(item: &mut Item, keep: &mut dyn FnMut(&mut Vec<Attribute>) -> bool) {
    fn fields(fields: &mut Fields, keep: &mut dyn FnMut(&mut Vec<Attribute>) -> bool) {
        let list = match fields {
            Fields::Named(it) => &mut it.named,
            Fields::Unnamed(it) => &mut it.unnamed,
            Fields::Unit => return,
        };
        let all = std::mem::take(list).into_iter();
        list.extend(all.filter_map(|mut field| keep(&mut field.attrs).then_some(field)));
    }
    match item {
        Item::Struct(it) => fields(&mut it.fields, keep),
        Item::Enum(it) => {
            let all = std::mem::take(&mut it.variants).into_iter();
            it.variants.extend(all.filter_map(|mut variant| {
                fields(&mut variant.fields, keep);
                keep(&mut variant.attrs).then_some(variant)
            }));
        }
        _ => {}
    }
}

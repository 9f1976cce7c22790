//! Parses an item, but not the bodies of its functions.
//!
//! No macro needs their statements. While the user types they do not parse, and the editor still needs
//! the expansion.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Block, Expr, ImplItem, ImplItemFn, Item, ItemFn, ItemImpl, Signature, Stmt, Token,
    Visibility, braced,
};

pub(crate) fn parse(tokens: TokenStream) -> syn::Result<Item> {
    let item = |input: ParseStream<'_>| {
        if is_function(input) {
            function(input).map(Item::Fn)
        } else if is_block(input) {
            block(input).map(Item::Impl)
        } else {
            input.parse()
        }
    };
    item.parse2(tokens)
}

/// A statement that stands for any `tokens`.
pub(crate) fn verbatim(tokens: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(tokens), None)
}

fn is_function(input: ParseStream<'_>) -> bool {
    let ahead = input.fork();
    let head = || {
        ahead.call(Attribute::parse_outer)?;
        ahead.parse::<Visibility>()?;
        ahead.parse::<Option<Token![const]>>()
    };
    head().is_ok() && ahead.peek(Token![fn])
}

fn is_block(input: ParseStream<'_>) -> bool {
    let ahead = input.fork();
    ahead.call(Attribute::parse_outer).is_ok() && ahead.peek(Token![impl])
}

fn function(input: ParseStream<'_>) -> syn::Result<ItemFn> {
    let mut attrs = input.call(Attribute::parse_outer)?;
    let (vis, sig): (Visibility, Signature) = (input.parse()?, input.parse()?);
    let body;
    let brace_token = braced!(body in input);
    attrs.extend(body.call(Attribute::parse_inner)?);
    let stmts = vec![verbatim(body.parse()?)];
    Ok(ItemFn {
        attrs,
        vis,
        modifiers: syn::FnModifiers::default(),
        sig,
        block: Box::new(Block { brace_token, stmts }),
    })
}

fn block(input: ParseStream<'_>) -> syn::Result<ItemImpl> {
    let mut head: Vec<TokenTree> = input.parse::<TokenStream>()?.into_iter().collect();
    // A `macro_rules!` puts invisible brackets around an `$item`.
    while let [TokenTree::Group(group)] = &head[..] {
        head = group.stream().into_iter().collect();
    }
    let members = head.pop();
    let block = syn::parse2(quote!(#(#head)* {}))?;
    (|input: ParseStream<'_>| add_members(block, input)).parse2(quote!(#members))
}

fn add_members(mut block: ItemImpl, input: ParseStream<'_>) -> syn::Result<ItemImpl> {
    let items;
    block.brace_token = braced!(items in input);
    block.attrs.extend(items.call(Attribute::parse_inner)?);
    while !items.is_empty() {
        block.items.push(if is_function(&items) {
            let it = function(&items)?;
            ImplItem::Fn(ImplItemFn {
                attrs: it.attrs,
                vis: it.vis,
                modifiers: it.modifiers,
                sig: it.sig,
                block: *it.block,
            })
        } else {
            items.parse()?
        });
    }
    Ok(block)
}

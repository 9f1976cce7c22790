//! `#[tuple]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Token, Type};

use crate::contract::{Implements, checked};
use crate::lifetimes::unwrapped;
use crate::options::{Form, Known, Options, mistake, mistake_in, respan};
use crate::stored::{DefaultValue, Family, Stored};

const OPTIONS: &Known = &[
    ("when", Form::Value("|a, b| ..")),
    ("unordered", Form::Flag),
    ("init", Form::Value("|a, b| ..")),
    ("max_pairs", Form::Value("1_000")),
    ("implements", Form::List("Contract, ..")),
    ("key", Form::Value("(|a| .., |b| ..)")),
    ("bounds", Form::Value("(|a| .., |b| ..)")),
    ("transient", Form::Flag),
    ("clone", Form::Flag),
    ("debug", Form::Flag),
];

const TWO_SIDES: &str =
    "a tuple has two sides, which come before its options: `#[tuple(A, B, ..)]`";

pub(crate) fn attribute(arguments: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let (sides, options) = split.parse2(arguments)?;
    let mut stored = Stored::of_attribute(&["tuple"], Family::Tuple, OPTIONS, options, item)?;
    let sides = match <[Type; 2]>::try_from(sides) {
        Ok(sides) => Some(sides),
        Err(sides) => {
            stored.options.note(match sides.get(2) {
                Some(third) => mistake_in(
                    third,
                    "a tuple has two sides: put the components of one side in a list, as in `(A, B)`",
                ),
                None => mistake(Span::call_site(), TWO_SIDES),
            });
            None
        }
    };
    let (expansion, item) = (expand(&mut stored, sides.as_ref()), &stored.item);
    Ok(quote!(#item #expansion))
}

/// The types that lead the arguments, and the options after them.
fn split(input: ParseStream<'_>) -> syn::Result<(Vec<Type>, TokenStream)> {
    let mut sides = Vec::new();
    while !input.is_empty() && !starts_option(input, sides.len()) {
        let side = input.parse();
        sides.push(side.map_err(|error| mistake(error.span(), TWO_SIDES))?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok((sides, input.parse()?))
}

/// After two sides, only a capitalised name or `dyn` is taken for a third.
fn starts_option(input: ParseStream<'_>, sides: usize) -> bool {
    let ahead = input.fork();
    let Ok(name) = ahead.call(Ident::parse_any).map(|name| name.to_string()) else {
        return false;
    };
    let is_known = OPTIONS.iter().any(|(known, _)| name == *known);
    ahead.peek(Token![=])
        || is_known && !ahead.peek(Token![::])
        || sides >= 2 && name != "dyn" && name.starts_with(char::is_lowercase)
}

/// The query terms of a side. A list is taken apart here, since `dyn C` cannot be in a tuple type.
fn terms(private: &TokenStream, side: &Type) -> TokenStream {
    match unwrapped(side.clone()) {
        Type::Tuple(list) => {
            let parts = list.elems.iter().map(|part| terms(private, part));
            quote!((#(#parts,)*))
        }
        part => {
            let rest = respan(&quote!(as #private::Side>::Terms), part.span());
            quote_spanned!(part.span()=> <#part #rest)
        }
    }
}

/// The closure for each side in the option `name`. One alone serves both.
fn for_each_side(options: &mut Options, name: &str) -> Option<[TokenStream; 2]> {
    let value = options.value(name)?.clone();
    let mut parsed = syn::parse2(value.clone());
    while let Ok(Expr::Group(from_a_macro)) = parsed {
        parsed = Ok(*from_a_macro.expr);
    }
    let Ok(Expr::Tuple(list)) = parsed else {
        return Some([value.clone(), value]);
    };
    let closures: Vec<_> = list.elems.iter().map(ToTokens::to_token_stream).collect();
    let message = format!("`{name}` takes a closure for each side: `{name} = (|a| .., |b| ..)`");
    let both = closures.try_into();
    both.map_err(|_| options.refuse(value, message)).ok()
}

/// An expression for the judge. Without `sides` the closures would only add errors.
fn judge(options: &mut Options, name: &Ident, sides: Option<&[TokenStream; 2]>) -> TokenStream {
    let Some([a, b]) = sides else {
        return quote!(::core::unreachable!());
    };
    let [key_a, key_b] =
        for_each_side(options, "key").unwrap_or_else(|| [quote!(|_| ()), quote!(|_| ())]);
    let [bounds_a, bounds_b] = for_each_side(options, "bounds")
        .unwrap_or_else(|| [quote!(|_| ([], [])), quote!(|_| ([], []))]);
    let private = options.private();
    let default = {
        let path = respan(&quote!(#private::default_state), name.span());
        quote_spanned!(name.span()=> |_, _| #path::<Self>())
    };
    let init = options.value("init").unwrap_or(&default);
    let always = quote!(|_, _| true);
    let when = options.value("when").unwrap_or(&always);
    let judge = quote!(#private::judge::<Self, #a, #b, _, _>(#init, #when, #key_a, #key_b, #bounds_a, #bounds_b));
    quote!(#private::erase_rules::<Self, #a, #b>(|| #judge))
}

fn expand(stored: &mut Stored, sides: Option<&[Type; 2]>) -> TokenStream {
    let (name, options) = (stored.item.ident.clone(), &mut stored.options);
    let (private, implements) = (options.private(), Implements::parse(options));
    let span = sides.map(|[first, _]| first.span());
    let sides = sides.map(|sides| sides.each_ref().map(|side| terms(&private, side)));
    let judge = judge(options, &name, sides.as_ref());
    let [a, b] = sides.unwrap_or_else(|| [quote!(()), quote!(())]);
    let unordered = options.find("unordered").map_or(quote!(false), |option| {
        let private = respan(&private, option.span());
        quote_spanned!(option.span()=> #private::unordered(#private::sides::<#a, #b>()))
    });
    let max_pairs = options.value("max_pairs").cloned();
    let max_pairs = max_pairs.unwrap_or_else(|| quote!(#private::Rules::MAX_PAIRS));
    let (bounded, selective) = (
        options.has("bounds"),
        options.has("when") || options.has("key"),
    );

    let (default, has_init) = (
        DefaultValue::if_option(options, "transient"),
        options.has("init"),
    );
    let mut generics = stored.generics();
    default.require(&mut generics);
    if !has_init {
        DefaultValue::Kept.require(&mut generics);
    }
    implements.require(&mut generics);
    let contracts = implements.data();
    let of = quote!(Tuple);
    let (data, check) = checked(
        &private,
        [&of, &quote!(TupleTarget)],
        &name,
        &generics,
        implements.span().or(span),
    );
    let value = stored.value_type(&data, default, &implements.casts());
    let description = stored.data(&quote! {
        Tuple(#private::TupleData {
            sides: [#private::PartsOf::<#a>::LIST, #private::PartsOf::<#b>::LIST],
            bounded: #bounded,
            relation: false,
            implements: &[#(#contracts),*],
        })
    });
    // Safety: the data, the value and the judge are all made from `Self` and the same sides.
    let items = quote! {
        const DATA: &'static #private::Data = #description;
        const RULES: &'static #private::Rules = &#private::Rules {
            value: #value,
            unordered: #unordered,
            origin: #private::Origin::Rule(#private::Matching {
                selective: #selective,
                max_pairs: #max_pairs,
                judge: || #judge,
            }),
        };
    };
    let tuple = stored.implement(&of, &generics, &items);
    quote!(#tuple #check)
}

//! `#[relation]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use crate::contract::{Implements, checked};
use crate::options::{Form, Known, Options};
use crate::stored::{DefaultValue, Family, Stored};

const OPTIONS: &Known = &[
    ("one_target", Form::Flag),
    ("one_source", Form::Flag),
    ("symmetric", Form::Flag),
    ("acyclic", Form::Flag),
    ("despawn_with_target", Form::Flag),
    ("implements", Form::List("Contract, ..")),
    ("transient", Form::Flag),
    ("clone", Form::Flag),
    ("debug", Form::Flag),
];

/// The options that need a direction, each with what to do in a `symmetric` relation.
const DIRECTED: [(&str, &str); 3] = [
    ("one_source", "for one partner each, write `one_target`"),
    ("acyclic", "drop one of the two"),
    ("despawn_with_target", "drop one of the two"),
];

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let mut stored = Stored::of_attribute(&["relation"], Family::Relation, OPTIONS, options, item)?;
    check(&mut stored.options);
    let (expansion, item) = (expand(&mut stored), &stored.item);
    Ok(quote!(#item #expansion))
}

fn check(options: &mut Options) {
    let given = |(name, fix): (&str, &'static str)| Some((options.find(name)?.clone(), fix));
    if options.has("symmetric")
        && let Some((option, fix)) = DIRECTED.into_iter().find_map(given)
    {
        let message = format!(
            "`{option}` needs links with a direction, and `symmetric` ones have none: {fix}"
        );
        options.refuse(option, message);
    }
}

fn expand(stored: &mut Stored) -> TokenStream {
    let (private, implements) = (
        stored.options.private(),
        Implements::parse(&mut stored.options),
    );
    let (name, options) = (&stored.item.ident, &stored.options);
    let default = DefaultValue::if_option(options, "transient");
    let mut generics = stored.generics();
    default.require(&mut generics);
    implements.require(&mut generics);
    let (of, contracts) = (quote!(Tuple), implements.data());
    let target = quote!(TupleTarget);
    let (data, check) = checked(&private, [&of, &target], name, &generics, implements.span());
    let value = stored.value_type(&data, default, &implements.casts());
    let [
        symmetric,
        one_target,
        one_source,
        acyclic,
        despawn_with_target,
    ] = [
        "symmetric",
        "one_target",
        "one_source",
        "acyclic",
        "despawn_with_target",
    ]
    .map(|option| options.has(option));
    let description = stored.data(&quote! {
        Tuple(#private::TupleData {
            sides: [&[], &[]],
            bounded: false,
            relation: true,
            implements: &[#(#contracts),*],
        })
    });
    // Safety: the data and the value are both made from `Self`, and both say that it is a relation.
    let items = quote! {
        const DATA: &'static #private::Data = #description;
        const RULES: &'static #private::Rules = &#private::Rules {
            value: #value,
            unordered: #symmetric,
            origin: #private::Origin::Hand(#private::LinkRules {
                one_target: #one_target,
                one_source: #one_source,
                acyclic: #acyclic,
                despawn_with_target: #despawn_with_target,
            }),
        };
    };
    let tuple = stored.implement(&of, &generics, &items);
    // With `for<'a>`, a type that is not thread-safe gets no second error here.
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.push(parse_quote!(for<'__ecs> Self: #private::Tuple));
    let (parameters, arguments, predicates) = generics.split_for_impl();
    quote! {
        #tuple #check
        unsafe impl #parameters #private::Linked for #name #arguments #predicates {}
    }
}

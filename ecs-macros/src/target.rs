//! The `#[target]` field of an event, which is its address.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Fields, Generics, Member, Meta};

use crate::cfg;
use crate::options::{Options, ends};
use crate::spans::call_at;
use crate::stored::Stored;

/// If a `cfg` may decide which field is the target, or what its position is: the event once for each answer.
pub(crate) fn decide_cfg(options: &TokenStream, event: &TokenStream) -> Option<TokenStream> {
    fn names_target(tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => names_target(group.stream()),
            token => matches!(token, TokenTree::Ident(name) if name == "target"),
        })
    }
    names_target(event.clone()).then_some(())?;
    cfg::decide_field("event", options, &syn::parse2(event.clone()).ok()?)
}

/// An event that was refused, without the attributes that nothing else knows.
pub(crate) fn without_marks(event: TokenStream) -> TokenStream {
    let Ok(mut event) = syn::parse2::<DeriveInput>(event.clone()) else {
        return event;
    };
    let fields: Vec<_> = match &mut event.data {
        Data::Struct(data) => data.fields.iter_mut().collect(),
        Data::Enum(data) => (data.variants.iter_mut().flat_map(|it| &mut it.fields)).collect(),
        Data::Union(_) => Vec::new(),
    };
    for field in fields {
        field.attrs.retain(|it| !it.path().is_ident("target"));
    }
    event.into_token_stream()
}

/// Takes the attribute off the event's fields, and gives its `impl Addressed` if it had any.
pub(crate) fn extract(event: &mut Stored) -> TokenStream {
    let generics = event.generics();
    let Stored { item, options, .. } = event;
    let mut shapes = Vec::new();
    match &mut item.data {
        Data::Struct(data) => shapes.push((quote!(Self), &item.ident, &mut data.fields)),
        Data::Enum(data) => shapes.extend(data.variants.iter_mut().map(|variant| {
            let name = &variant.ident;
            (quote!(Self::#name), name, &mut variant.fields)
        })),
        Data::Union(_) => {}
    }
    let (mut arms, mut unmarked) = (Vec::new(), None);
    for (path, name, fields) in shapes {
        match marked(options, fields) {
            Some((member, address)) => {
                arms.push(quote!(#path { #member: __ecs_to, .. } => #address))
            }
            None => unmarked = unmarked.or(Some(name)),
        }
    }
    if arms.is_empty() {
        return TokenStream::new();
    }
    if let Some(name) = unmarked {
        let message = format!(
            "`{name}` has no address: write `#[target]` on its `Entity` field, as in the other variants"
        );
        options.refuse(name, message);
        arms.push(quote!(_ => ::core::unreachable!()));
    }
    implement(&options.private(), &item.ident, generics, &arms)
}

/// The marked one of `fields`, and an expression for its value that fails at its type if that is no `Entity`.
fn marked(options: &mut Options, fields: &mut Fields) -> Option<(Member, TokenStream)> {
    let (members, mut found) = (fields.members().collect::<Vec<_>>(), None);
    for (member, field) in members.into_iter().zip(fields) {
        for attribute in field
            .attrs
            .extract_if(.., |it| it.path().is_ident("target"))
        {
            if !matches!(attribute.meta, Meta::Path(_)) {
                options.refuse(&attribute, "`#[target]` takes no argument");
            } else if found.is_some() {
                options.refuse(&attribute, "an event has one address: keep one `#[target]`, or send an event for each entity");
            }
            let (private, ty) = (options.private(), &field.ty);
            let owner = quote!(#ty as #private::Address);
            let address = call_at(
                ends(&ty.to_token_stream()),
                &owner,
                "entity",
                &quote!(&__ecs_to),
            );
            found.get_or_insert((member.clone(), address));
        }
    }
    found
}

fn implement(
    private: &TokenStream,
    name: &syn::Ident,
    mut generics: Generics,
    arms: &[TokenStream],
) -> TokenStream {
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.push(syn::parse_quote!(for<'a> Self: #private::Event));
    let (parameters, arguments, predicates) = generics.split_for_impl();
    quote! {
        impl #parameters #private::Addressed for #name #arguments #predicates {
            #[inline]
            fn target(&self) -> #private::Entity {
                match *self { #(#arms,)* }
            }
        }
    }
}

//! `#[derive(QueryData)]`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, Generics, Type, parse_quote};

use crate::keyed::{self, bounded_by, derive_options};
use crate::lifetimes::{MakeStatic, unwrapped, without_lifetimes};
use crate::options::mistake_in;
use crate::walk::Visitor;

pub(crate) fn derive(input: TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(input)?;
    let Data::Struct(data) = &input.data else {
        return Err(mistake_in(
            &input.ident,
            "only a struct can be query data: for terms that may be absent, use `Option` fields",
        ));
    };
    if let Some(second) = input.generics.lifetimes().nth(1) {
        return Err(mistake_in(
            second,
            "all fields borrow from the world, so give them one lifetime",
        ));
    }
    let options = derive_options("query_data", &input);
    let (errors, expansion) = (
        options.errors(),
        expand(&options.private(), &input, &data.fields),
    );
    let keyed = keyed::implement(&options.private(), &input);
    Ok(quote!(#errors #keyed #expansion))
}

/// Nested pairs, so that there can be any number.
fn nested<T: quote::ToTokens>(items: &[T]) -> TokenStream {
    items
        .iter()
        .rev()
        .fold(quote!(()), |rest, item| quote!((#item, #rest)))
}

/// The `Borrows` of these terms. A projection would leak a private component's type, so it serves only
/// where neither a constant nor the syntax can tell.
fn borrows(private: &TokenStream, types: &[Type], generics: &Generics) -> TokenStream {
    let (open, fixed): (Vec<_>, Vec<_>) =
        (types.iter()).partition(|ty| names_any(quote!(#ty), generics));
    let fixed = nested(&fixed);
    let writes = quote!(<<#fixed as #private::QueryData>::Borrows as #private::Borrows>::WRITES);
    open.into_iter()
        .fold(quote!(#private::Borrowing<{ #writes }>), |earlier, ty| {
            let own = match unwrapped(ty.clone()) {
                Type::Reference(to) => {
                    let writes = to.mutability.is_some();
                    quote!(#private::Borrowing<#writes>)
                }
                ty => quote!(<#ty as #private::QueryData>::Borrows),
            };
            quote!(<#earlier as #private::Borrows>::With<#own>)
        })
}

/// Whether `tokens` name one of the type or constant parameters.
fn names_any(tokens: TokenStream, generics: &Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => names_any(group.stream(), generics),
        TokenTree::Ident(name) => {
            generics.type_params().any(|it| it.ident == name)
                || generics.const_params().any(|it| it.ident == name)
        }
        _ => false,
    })
}

fn expand(private: &TokenStream, input: &DeriveInput, fields: &Fields) -> TokenStream {
    let (name, vis) = (&input.ident, &input.vis);
    let mut make_static = MakeStatic::all_of(&input.generics);
    let mut types: Vec<Type> = fields.iter().map(|field| field.ty.clone()).collect();
    types.iter_mut().for_each(|ty| make_static.walk(ty));
    let terms = nested(&types);
    let terms = quote!(<#terms as #private::QueryData>);

    let generics = bounded_by(&input.generics, &quote!('static));
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let plain = without_lifetimes(&generics);
    let (plain_parameters, plain_arguments, plain_predicates) = plain.split_for_impl();
    let mut of_view = plain.clone();
    of_view.params.insert(0, parse_quote!('__q));
    of_view.params.insert(0, parse_quote!('__w));
    let (view_parameters, view_arguments, _) = of_view.split_for_impl();
    let mut of_item = generics.clone();
    of_item
        .lifetimes_mut()
        .for_each(|parameter| parameter.lifetime = parse_quote!('__w));
    let (_, item_arguments, _) = of_item.split_for_impl();

    let borrows = borrows(private, &types, &generics);
    let members: Vec<_> = fields.members().collect();
    let locals: Vec<_> = (0..members.len())
        .map(|index| format_ident!("__ecs_{index}"))
        .collect();
    let pattern = nested(&locals);
    // It must not hide a type that the fields name.
    let (mut view, written) = (format_ident!("{}View", name), quote!(#input).to_string());
    while written.contains(&view.to_string()) {
        view = format_ident!("{}_", view);
    }
    let view_fields = fields.iter().zip(&types).map(|(field, ty)| {
        let (vis, ident, colon) = (&field.vis, &field.ident, &field.colon_token);
        quote!(#vis #ident #colon <#ty as #private::QueryData>::View<'__w, '__q>)
    });
    let marker = quote!(::core::marker::PhantomData<(&'__w (), &'__q ())>);
    let (view_body, view_marker) = match fields {
        Fields::Unnamed(_) => (
            quote!((#(#view_fields,)* #marker) #plain_predicates;),
            syn::Member::from(members.len()),
        ),
        _ => (
            quote!(#plain_predicates { #(#view_fields,)* __ecs_lifetimes: #marker }),
            parse_quote!(__ecs_lifetimes),
        ),
    };
    let (storage, table, row) = (
        quote!(&#private::Storage),
        quote!(&#private::Table),
        quote!(#private::Row),
    );
    let (option, usize) = (
        quote!(::core::option::Option),
        quote!(::core::primitive::usize),
    );

    // Safety: every item is that of the tuple of the fields.
    quote! {
        const _: () = {
            #[allow(dead_code)]
            #vis struct #view #view_parameters #view_body

            #vis struct __Fetch #plain_parameters (#terms::Fetch) #plain_predicates;

            #[automatically_derived]
            impl #plain_parameters ::core::clone::Clone for __Fetch #plain_arguments #plain_predicates {
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl #plain_parameters ::core::marker::Copy for __Fetch #plain_arguments #plain_predicates {}

            unsafe impl #parameters #private::QueryData for #name #arguments #predicates {
                type Item<'__w> = #name #item_arguments;
                type View<'__w, '__q> = <Self::Borrows as #private::Borrows>::Pick<#name #item_arguments, #view #view_arguments>;
                type Arg<'__w> = #name #item_arguments;
                const TERM: #private::Term = #terms::TERM;
                type Borrows = #borrows;
                type Fetch = __Fetch #plain_arguments;
                const DENSE: ::core::primitive::bool = #terms::DENSE;
                const SMALL: ::core::primitive::bool = #terms::SMALL;

                #[inline]
                fn fetch(__storage: #storage, __table: #table) -> #option<Self::Fetch> {
                    #terms::fetch(__storage, __table).map(__Fetch)
                }

                #[inline(always)]
                fn is_dense(__fetch: &Self::Fetch) -> ::core::primitive::bool {
                    #terms::is_dense(&__fetch.0)
                }

                #[inline(always)]
                fn members(__fetch: &Self::Fetch, __table: #table) -> #option<#usize> {
                    #terms::members(&__fetch.0, __table)
                }

                #[inline]
                fn member_for(__fetch: &Self::Fetch, __table: #table, __id: #private::ComponentId) -> #option<#private::Member> {
                    #terms::member_for(&__fetch.0, __table, __id)
                }

                #[inline(always)]
                fn matches(__fetch: &Self::Fetch, __row: #row<'_>) -> ::core::primitive::bool {
                    #terms::matches(&__fetch.0, __row)
                }

                #[inline(always)]
                fn claim(__fetch: &mut Self::Fetch, __table: #table, __rows: ::core::ops::Range<#usize>, __now: #private::Tick) {
                    #terms::claim(&mut __fetch.0, __table, __rows, __now);
                }

                #[inline(always)]
                unsafe fn item<'__w>(__fetch: &Self::Fetch, __row: #row<'__w>, __now: #private::Tick) -> Self::Item<'__w> {
                    let #pattern = #terms::arg(unsafe { #terms::item(&__fetch.0, __row, __now) });
                    #name { #(#members: #locals),* }
                }

                #[inline(always)]
                unsafe fn view<'__w, '__q>(__fetch: &Self::Fetch, __row: #row<'__w>) -> Self::View<'__w, '__q> {
                    <Self::Borrows as #private::Borrows>::pick(
                        || unsafe { <Self as #private::QueryData>::item(__fetch, __row, ::core::default::Default::default()) },
                        || {
                            let #pattern = unsafe { #terms::view(&__fetch.0, __row) };
                            #view { #(#members: #locals,)* #view_marker: ::core::marker::PhantomData }
                        },
                    )
                }

                #[inline(always)]
                fn arg<'__w>(__item: Self::Item<'__w>) -> Self::Arg<'__w> {
                    __item
                }
            }
        };
    }
}

//! `#[derive(QueryData)]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Fields, GenericParam, Generics, Type, Visibility, parse_quote};

use crate::keyed::{self, derive_options, names_a_parameter};
use crate::lending::{Lending, as_name, bounds_of, detached, has_bound, is_part};
use crate::lifetimes::{MakeStatic, arguments_of, unwrapped, without_lifetimes};
use crate::nesting::balanced;
use crate::options::mistake_in;
use crate::terms::{Use, for_each_target};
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

/// A tuple of `items`, or of tuples of them.
fn nested<T: ToTokens>(items: &[T]) -> TokenStream {
    let items = items.iter().map(ToTokens::to_token_stream);
    balanced(items.collect(), &|it| quote!((#(#it,)*)))
}

/// The value of `__ECS_WRITES`: whether any of these terms writes. It fails at each that is no term.
fn writes(
    private: &TokenStream,
    lending: &Lending<'_>,
    types: &[&Type],
    open: &[&Type],
) -> TokenStream {
    // A constant cannot name a parameter, but a field that is nothing else is known to be wrong.
    let is_wrong = |ty: &&&Type| as_name(ty).is_some_and(|name| !lending.lent.contains(&&name));
    if let Some(ty) = open.iter().find(is_wrong) {
        let name = ty.to_token_stream();
        let message = format!(
            "`{name}` is not a query term: write `&{name}` to read the component, or `&mut {name}` to write it. If it stands for terms, give it the bound `QueryData`"
        );
        return mistake_in(ty, message).into_compile_error();
    }
    let each = types.iter().map(|ty| quote!(#private::writes::<#ty>()));
    quote!(false #(| #each)*)
}

/// `ty` itself. But if `__ECS_WRITES` has an error then so has this, and rustc says no more about it.
fn checked(private: &TokenStream, ty: &Type) -> TokenStream {
    quote!(#private::Once<#private::Borrowing<__ECS_WRITES>, #ty>)
}

/// The `Borrows` of the terms that name a parameter, after those of the others. A projection would leak a
/// private component's type, so it serves only where the syntax cannot tell.
fn borrows(private: &TokenStream, open: &[&Type]) -> TokenStream {
    let fixed = quote!(#private::Borrowing<__ECS_WRITES>);
    open.iter().fold(fixed, |earlier, &ty| {
        let own = match unwrapped(ty.clone()) {
            Type::Reference(to) => {
                let writes = to.mutability.is_some();
                quote!(#private::Borrowing<#writes>)
            }
            ty => {
                let ty = checked(private, &ty);
                quote!(<#ty as #private::QueryData>::Borrows)
            }
        };
        quote!(<#earlier as #private::Borrows>::With<#own>)
    })
}

/// Makes each generic type that `term` names a bound of the expansion. If it is no component, the place
/// that uses the struct then gives one error.
fn require_targets(private: &TokenStream, generics: &mut Generics, term: &mut Type) {
    for_each_target(term, &mut |target, how| {
        if names_a_parameter(quote!(#target), generics) {
            let predicates = &mut generics.make_where_clause().predicates;
            predicates.push(parse_quote!(#target: #private::QueryTarget));
            if how == Use::Borrow {
                *target = parse_quote!(#private::Exact<#target>);
            }
        }
    });
}

/// How the struct is lent. A type parameter stands for terms if its bounds say so, or if it has none and
/// stands where a term does.
fn lending<'a>(private: &TokenStream, generics: &'a Generics, fields: &Fields) -> Lending<'a> {
    let names = generics.type_params().map(|it| &it.ident);
    let lent = names.filter(|name| {
        has_bound(generics, name, &["QueryData", "ReadOnlyQueryData"])
            || bounds_of(generics, name).next().is_none() && is_part(name, fields, &["Option"])
    });
    Lending {
        generics,
        lent: lent.collect(),
        projection: (quote!(#private::QueryData), quote!(Arg)),
    }
}

/// The type parameters that stand for terms, as the generics of nothing.
fn lent_generics(lending: &Lending<'_>) -> Generics {
    let lent = &lending.lent;
    parse_quote!(<#(#lent),*>)
}

/// The definition of `__Fetch`, which hides the fetches of private types, and its type in the impl.
///
/// It must be `'static`, so it cannot name a type parameter that stands for terms. It takes the fetch
/// of the fields that do, `lent`, as an argument.
fn fetch(
    private: &TokenStream,
    (vis, lending): (&Visibility, &Lending<'_>),
    plain: &Generics,
    own: &TokenStream,
    lent: Option<&TokenStream>,
) -> (TokenStream, TokenStream) {
    let (mut generics, terms) = (plain.clone(), lent_generics(lending));
    let parameters = std::mem::take(&mut generics.params).into_iter();
    let is_kept = |it: &GenericParam| !matches!(it, GenericParam::Type(it) if lending.lent.contains(&&it.ident));
    generics.params.extend(parameters.filter(is_kept));
    let predicates = &mut generics.make_where_clause().predicates;
    let all = std::mem::take(predicates).into_iter();
    predicates.extend(all.filter(|it| !names_a_parameter(quote!(#it), &terms)));
    let unused = generics.type_params().map(|it| &it.ident);
    let marker = quote!(::core::marker::PhantomData<fn(#(&#unused),*)>);
    let mut given = arguments_of(&generics);
    let mut inner = quote!(<#own as #private::QueryData>::Fetch);
    if let Some(lent) = lent {
        (generics.params).push(parse_quote!(__Lent: ::core::marker::Copy));
        given.push(quote!(<#lent as #private::QueryData>::Fetch));
        inner = quote!((#inner, __Lent));
    }
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let definition = quote! {
        #[doc(hidden)]
        #vis struct __Fetch #parameters (#inner, #marker) #predicates;

        #[automatically_derived]
        impl #parameters ::core::clone::Clone for __Fetch #arguments #predicates {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl #parameters ::core::marker::Copy for __Fetch #arguments #predicates {}
    };
    (definition, quote!(__Fetch<#(#given),*>))
}

fn expand(private: &TokenStream, input: &DeriveInput, fields: &Fields) -> TokenStream {
    let (name, vis) = (&input.ident, &input.vis);
    let mut make_static = MakeStatic::all_of(&input.generics);
    let mut types: Vec<Type> = fields.iter().map(|field| field.ty.clone()).collect();
    let (lending, mut generics) = (
        lending(private, &input.generics, fields),
        input.generics.clone(),
    );
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.extend(lending.predicates());
    for name in input.generics.type_params().map(|it| &it.ident) {
        if !lending.lent.contains(&name) {
            let name = detached(name);
            predicates.push(parse_quote!(#name: 'static));
        }
    }
    for ty in &mut types {
        make_static.walk(ty);
        require_targets(private, &mut generics, ty);
    }
    let (open, fixed): (Vec<_>, Vec<_>) =
        (types.iter()).partition(|ty| names_a_parameter(quote!(#ty), &input.generics));
    let (writes, borrows) = (
        writes(private, &lending, &fixed, &open),
        borrows(private, &open),
    );
    let is_lent = |index: &usize| {
        names_a_parameter(types[*index].to_token_stream(), &lent_generics(&lending))
    };
    let (lent, own): (Vec<_>, Vec<_>) = (0..types.len()).partition(is_lent);
    let types: Vec<_> = types.iter().map(|ty| checked(private, ty)).collect();
    // One tuple of all `items`. Those of the fields that name other terms are apart, for `fetch`.
    let pick = |items: &[TokenStream], of: &[usize]| {
        nested(&of.iter().map(|it| &items[*it]).collect::<Vec<_>>())
    };
    let together = |items: &[TokenStream]| match lent[..] {
        [] => pick(items, &own),
        _ => nested(&[pick(items, &own), pick(items, &lent)]),
    };
    let terms = together(&types);
    let terms = quote!(<#terms as #private::QueryData>);

    let (parameters, arguments, predicates) = generics.split_for_impl();
    let plain = without_lifetimes(&generics);
    let (_, _, plain_predicates) = plain.split_for_impl();
    let lent_terms = (!lent.is_empty()).then(|| pick(&types, &lent));
    let (fetch_definition, fetch) = fetch(
        private,
        (vis, &lending),
        &plain,
        &pick(&types, &own),
        lent_terms.as_ref(),
    );
    let mut of_view = plain.clone();
    of_view.params.insert(0, parse_quote!('__q));
    of_view.params.insert(0, parse_quote!('__w));
    let (view_parameters, view_arguments, _) = of_view.split_for_impl();
    let item_arguments = lending.arguments(&parse_quote!('__w));

    let members: Vec<_> = fields.members().collect();
    let locals: Vec<_> = (0..members.len())
        .map(|index| format_ident!("__ecs_{index}").into_token_stream())
        .collect();
    let pattern = together(&locals);
    // It must not hide a type that the fields name.
    let (mut view, written) = (
        format_ident!("{}View", name, span = Span::call_site()),
        quote!(#input).to_string(),
    );
    while written.contains(&view.to_string()) {
        view = format_ident!("{}_", view);
    }
    let view_fields = fields.iter().zip(&types).map(|(field, ty)| {
        // With the macro's span, an unread copy of a field is no dead code of the user's.
        let ident = field.ident.clone().map(|mut ident| {
            ident.set_span(Span::call_site());
            quote!(#ident:)
        });
        let vis = &field.vis;
        quote!(#vis #ident <#ty as #private::QueryData>::View<'__w, '__q>)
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
            const __ECS_WRITES: ::core::primitive::bool = #writes;

            #[doc(hidden)]
            #vis struct #view #view_parameters #view_body

            #fetch_definition

            unsafe impl #parameters #private::QueryData for #name #arguments #predicates {
                #[doc(hidden)]
                type Item<'__w> = #name #item_arguments;
                #[doc(hidden)]
                type View<'__w, '__q> = <Self::Borrows as #private::Borrows>::Pick<#name #item_arguments, #view #view_arguments>;
                type Arg<'__w> = #name #item_arguments;
                const TERM: #private::Term = #terms::TERM;
                type Borrows = #borrows;
                type Fetch = #fetch;
                const DENSE: ::core::primitive::bool = #terms::DENSE;

                #[inline]
                fn fetch(__storage: #storage, __table: #table) -> #option<Self::Fetch> {
                    #terms::fetch(__storage, __table).map(|__it| __Fetch(__it, ::core::marker::PhantomData))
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
                            #view::#view_arguments { #(#members: #locals,)* #view_marker: ::core::marker::PhantomData }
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

//! `#[derive(Bundle)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, parse_quote};

use crate::keyed::{self, derive_options, refuse_lifetimes};
use crate::options::mistake_in;
use crate::stored::is_generic;

pub(crate) fn derive(input: TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(input)?;
    let Data::Struct(data) = &input.data else {
        return Err(mistake_in(
            &input.ident,
            "only a struct can be a bundle: for a choice of components, use `EntityBuilder`",
        ));
    };
    refuse_lifetimes(&input.generics)?;
    let options = derive_options("bundle", &input);
    let (private, errors, name) = (options.private(), options.errors(), &input.ident);
    let types: Vec<_> = data.fields.iter().map(|field| &field.ty).collect();
    let members: Vec<_> = data.fields.members().collect();
    let locals = (0..members.len()).map(|index| format_ident!("_ecs_{index}"));
    let mut generics = input.generics.clone();
    if is_generic(&generics) {
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.push(parse_quote!(Self: 'static));
        predicates.extend(
            types
                .iter()
                .map(|ty| -> syn::WherePredicate { parse_quote!(#ty: #private::Bundle) }),
        );
    }
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let keyed = keyed::implement(&private, &input);
    // Safety: all three items go through the fields in order. The struct is taken apart and never
    // dropped, and the pattern in `describe` refuses one that has `Drop`.
    Ok(quote! {
        #errors
        #keyed
        unsafe impl #parameters #private::Bundle for #name #arguments #predicates {
            const PARTS: #private::Parts = #private::Parts::All(&[#(<#types as #private::Bundle>::PARTS),*]);

            fn describe(_types: &mut #private::Vec<&'static #private::ComponentInfo>) {
                let _ = |Self { #(#members: #locals),* }: Self| ();
                #(<#types as #private::Bundle>::describe(_types);)*
            }

            #[inline(always)]
            fn visit(&mut self, _visitor: &mut impl ::core::ops::FnMut(*mut ::core::primitive::u8, ::core::primitive::usize)) {
                #(<#types as #private::Bundle>::visit(&mut self.#members, _visitor);)*
            }
        }
    })
}

//! `#[derive(Bundle)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, parse_quote};

use crate::keyed::{derive_options, refuse_lifetimes};
use crate::options::mistake_in;
use crate::stored::{Family, fields, is_generic};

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
    let (private, errors) = (options.private(), options.errors());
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
    let keyed = Family::Bundle.derived_key(&options, &input, &TokenStream::new());
    // Safety: all three items go through the fields in order. The struct is taken apart and never
    // dropped, and the pattern in `describe` refuses one that has `Drop`.
    let items = quote! {
        const PARTS: #private::Parts = #private::Parts::All(&[#(__EcsBundled::<#types>::PARTS),*]);

        fn describe(_types: &mut #private::Vec<&'static #private::ComponentInfo>) {
            let _ = |Self { #(#members: #locals),* }: Self| ();
            #(__EcsBundled::<#types>::describe(_types);)*
        }

        #[inline(always)]
        fn visit(&mut self, _visitor: &mut impl ::core::ops::FnMut(*mut ::core::primitive::u8, ::core::primitive::usize, &'static #private::ComponentInfo)) {
            #(__EcsBundled::<#types>::visit(&mut self.#members, _visitor);)*
        }
    };
    let bundle = fields::implement(
        &private,
        Family::Bundle,
        &input,
        &generics,
        &quote!(__EcsBundle),
        &items,
    );
    Ok(
        quote!(#errors #keyed const _: () = { use #private::{Bundle as __EcsBundle, Bundled as __EcsBundled, NotBundled as _}; #bundle };),
    )
}

//! `#[contract]`, and the option `implements` of other macros.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Generics, ItemTrait, Path, Token, TraitItem, parse_quote};

use crate::keyed;
use crate::options::{Form, Known, Options, ends, is_named, mistake_in, respan};
use crate::schedule::nesting;
use crate::stored::is_generic;

const OPTIONS: &Known = &[
    ("extends", Form::List("Contract, ..")),
    ("excludes", Form::List("Contract, ..")),
    ("read_only", Form::Flag),
];

/// The name of a contract, with or without `dyn`. It expands to the trait object type.
struct Name(Path);

impl Parse for Name {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        input.parse::<Option<Token![dyn]>>()?;
        input.parse().map(Self)
    }
}

impl ToTokens for Name {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let path = &self.0;
        tokens.extend(quote_spanned!(path.span()=> dyn #path));
    }
}

/// The option `implements` of `Self`.
pub(crate) struct Implements {
    private: TokenStream,
    contracts: Vec<Name>,
    span: Option<Span>,
}

impl Implements {
    pub(crate) fn parse(options: &mut Options) -> Self {
        Self {
            private: options.private(),
            contracts: options.list("implements"),
            span: options.find("implements").map(syn::Ident::span),
        }
    }

    /// Where it was written, if it was.
    pub(crate) fn span(&self) -> Option<Span> {
        self.span
    }

    /// Makes a generic type count only with the arguments for which it has the traits.
    pub(crate) fn require(&self, generics: &mut Generics) {
        let private = &self.private;
        for contract in self
            .contracts
            .iter()
            .filter(|_| is_generic(generics))
            .collect::<Vec<_>>()
        {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#contract: #private::ImplementedBy<Self>));
        }
    }

    /// An expression for the `Data` of each contract.
    pub(crate) fn data(&self) -> Vec<TokenStream> {
        let private = &self.private;
        self.contracts
            .iter()
            .map(|contract| quote!({ use #private::{Extended as __EcsExtended, NotExtended as _}; __EcsExtended::<#contract>::DATA }))
            .collect()
    }

    /// An expression for the `Casts` of each contract.
    pub(crate) fn casts(&self) -> Vec<TokenStream> {
        let private = &self.private;
        self.contracts
            .iter()
            .map(|contract| quote!(<#contract as #private::ImplementedBy<Self>>::CASTS))
            .collect()
    }
}

/// An expression for the `DATA` of `Self` in the trait `of`, and an item. If there is a `span` to blame,
/// one of the two checks the declaration: the item where `cargo check` can evaluate it. That reads the
/// same `DATA` through the trait `target`, which does not repeat the error of a type that is not thread-safe.
pub(crate) fn checked(
    private: &TokenStream,
    [of, target]: [&TokenStream; 2],
    ty: &impl ToTokens,
    generics: &Generics,
    span: Option<Span>,
) -> (TokenStream, TokenStream) {
    let data = quote!(<Self as #private::#of>::DATA);
    match span {
        None => (data, TokenStream::new()),
        Some(_) if is_generic(generics) => (
            quote!({ #private::assert_declaration(#data); #data }),
            TokenStream::new(),
        ),
        Some(span) => {
            let function = quote!(#private::assert_declaration);
            let argument = quote!(<#ty as #private::#target>::DATA);
            let check = quote_spanned!(span=> (#function)(#argument));
            (
                data,
                quote!(const _: () = { const CHECK: () = { #check }; };),
            )
        }
    }
}

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let mut item: ItemTrait =
        syn::parse2(item.clone()).map_err(|_| mistake_in(item, "`#[contract]` goes on a trait"))?;
    let mut options = Options::parse("contract", OPTIONS, options);
    for attribute in item.attrs.extract_if(.., |it| is_named(it, "contract")) {
        options.add_attribute("contract", OPTIONS, &attribute);
    }
    keyed::refuse_lifetimes(&item.generics)?;
    // One under `cfg` may not be there. If it is, the compiler refuses it.
    let is_unsized_type = |it: &&TraitItem| {
        matches!(it, TraitItem::Type(ty)
            if ty.generics.where_clause.is_none() && !ty.attrs.iter().any(|it| is_named(it, "cfg")))
    };
    if let Some(associated) = item.items.iter().find(is_unsized_type) {
        return Err(mistake_in(
            associated,
            "a contract is used as `dyn Trait`, so it cannot have an associated type: make it a type parameter",
        ));
    }
    let expansion = expand(&mut options, &item);
    Ok(quote!(#item #expansion))
}

fn expand(options: &mut Options, item: &ItemTrait) -> TokenStream {
    let (extends, excludes) = (
        options.list::<Name>("extends"),
        options.list::<Name>("excludes"),
    );
    let (private, errors, read_only) = (
        options.private(),
        options.errors(),
        options.has("read_only"),
    );
    let (name, generics) = (&item.ident, keyed::bounded(&private, &item.generics));
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let contract = quote!(#name #arguments);
    let ty = keyed::describe(&private, &format!("dyn {}", name.unraw()), &generics);
    let span = options
        .find("extends")
        .or(options.find("excludes"))
        .map(syn::Ident::span);
    let (data, check) = checked(
        &private,
        [&quote!(QueryTarget); 2],
        &quote!(dyn #contract),
        &generics,
        span,
    );

    let nesting = (!extends.is_empty()).then(|| nesting(&private, item, &generics, &extends));
    let extends: Vec<_> = (extends.iter())
        .map(|parent| {
            let (span, sound) = (parent.0.span(), quote!(__ECS_IS_SOUND));
            let path = respan(&quote!(#private::Parent), span);
            quote_spanned!(span=> #path<#parent, #sound>)
        })
        .collect();

    let mut of_any_lifetime = generics.clone();
    of_any_lifetime.params.insert(0, parse_quote!('__object));
    let (of_any_lifetime, ..) = of_any_lifetime.split_for_impl();
    let mut of_implementer = generics.clone();
    of_implementer
        .params
        .insert(0, parse_quote!(__Implementer: #contract + 'static));
    for parent in &extends {
        of_implementer
            .make_where_clause()
            .predicates
            .push(parse_quote!(#parent: #private::ImplementedBy<__Implementer>));
    }
    let (of_implementer, _, implementer_predicates) = of_implementer.split_for_impl();

    // Safety: a place that was found for this contract has the pointers that its casts made.
    let items = quote! {
        #nesting
        unsafe impl #parameters #private::Keyed for dyn #contract #predicates {
            const TYPE: &'static #private::Type = #ty;
        }
        #[doc(hidden)]
        unsafe impl #of_any_lifetime #private::QueryTarget for dyn #contract + '__object #predicates {
            const DATA: &'static #private::Data = &#private::Data::unstored(
                <dyn #contract as #private::Keyed>::TYPE,
                #private::DataKind::Contract(#private::ContractData {
                    read_only: #read_only,
                    extends: &[#(<#extends as #private::QueryTarget>::DATA),*],
                    excludes: &[#(<#excludes as #private::Keyed>::TYPE),*],
                }),
            );
            type ComponentFetch = #private::InImplementers;
            type Short<'__w> = dyn #contract + '__w;

            #[inline(always)]
            unsafe fn pointer<'__w>(__place: &Self::ComponentFetch, __row: #private::Row<'_>) -> *mut Self::Short<'__w> {
                unsafe { __place.object(__row) }
            }
        }
        #[doc(hidden)]
        unsafe impl #of_any_lifetime #private::Contract for dyn #contract + '__object #predicates {}
        #[doc(hidden)]
        unsafe impl #of_any_lifetime #private::TupleTarget for dyn #contract + '__object #predicates {
            const DATA: &'static #private::Data = <Self as #private::QueryTarget>::DATA;
            type Short<'__w> = dyn #contract + '__w;
        }
        #[doc(hidden)]
        unsafe impl #of_implementer #private::CastsFrom<__Implementer> for dyn #contract #implementer_predicates {
            const CASTS: #private::Casts = #private::Casts::All(&[
                #private::Casts::One(#data, |__value| #private::ErasedDynPtr::new::<Self>(__value.cast::<__Implementer>())),
                #(<#extends as #private::ImplementedBy<__Implementer>>::CASTS),*
            ]);
        }
        #check
    };
    quote!(#errors const _: () = { #items };)
}

/// The items that find and report a ring of `extends`.
fn nesting(
    private: &TokenStream,
    item: &ItemTrait,
    generics: &Generics,
    extends: &[Name],
) -> TokenStream {
    // A static cannot be generic, so it must leave out those that name a parameter.
    let parents = extends
        .iter()
        .filter(|it| !keyed::names_a_parameter(it.to_token_stream(), &item.generics));
    let (mut sites, mut parts) = (vec![ends(&item.ident)], Vec::new());
    for (parent, site) in parents.zip(1u32..) {
        sites.push(ends(&parent.0));
        parts.push(quote!((__EcsExtended::<#parent>::PART, #site)));
    }
    let name = item.ident.unraw().to_string();
    let ty = quote!(&#private::plain_type::<()>(::core::module_path!(), #name, #private::site!()));
    let parts = quote!(&[#(#parts),*]);
    let statics = nesting::statics(private, &ty, &quote!(Extends), &parts, &quote!(true));
    let report = nesting::report(
        private,
        &quote!(&#private::PlanResult::of(&__ECS_NESTING)),
        &sites,
    );
    let (contract, (parameters, arguments, predicates)) = (&item.ident, generics.split_for_impl());
    quote! {
        use #private::{Extended as __EcsExtended, NotExtended as _, Extends as __EcsExtends};
        #statics
        // rust-analyzer panics on this expression as a generic argument in a body.
        const __ECS_IS_SOUND: ::core::primitive::bool = __ECS_HEALTH.is_sound();
        #report
        #[doc(hidden)]
        impl #parameters __EcsExtends for dyn #contract #arguments #predicates {
            const NESTING: #private::StaticRef<#private::Nesting> = #private::StaticRef::new(&__ECS_NESTING);
        }
    }
}

//! `#[derive(SystemParam)]`.
//!
//! The struct must be lent for the call alone, whatever lifetimes the system names. So each field, with
//! the call's lifetime in place of the struct's, must be a `Field`: a parameter whose item is itself.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{
    Data, DeriveInput, Fields, GenericArgument, Generics, Index, Lifetime, Member, PathArguments,
    Type, parse_quote,
};

use crate::keyed::{derive_options, names_a_parameter};
use crate::lending::{Lending, any_lifetime, as_name, detached, has_bound, is_part};
use crate::lifetimes::unwrapped;
use crate::options::{ends, mistake_in};
use crate::spans::call_at;
use crate::stored::is_generic;
use crate::system::local_lists;
use crate::system::{declared, declared_imports, holders, is_local};

/// The types whose arguments are terms, filters or parameters, which may borrow.
const MADE_OF_TERMS: &[&str] = &["Option", "Pairs", "ParamSet", "Query", "Single"];
/// The traits of such arguments.
const TERM_TRAITS: &[&str] = &["QueryData", "ReadOnlyQueryData", "SystemParam"];

pub(crate) fn derive(input: TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(input)?;
    let options = derive_options("system_param", &input);
    let (private, errors) = (&options.private(), options.errors());
    let expansion = match check(&input) {
        Ok(fields) => Struct::new(private, &input, fields).expand(),
        Err(error) => {
            let (error, stub) = (error.into_compile_error(), stub(private, &input));
            quote!(#error #stub)
        }
    };
    Ok(quote!(#errors #expansion))
}

fn check(input: &DeriveInput) -> syn::Result<&Fields> {
    let Data::Struct(data) = &input.data else {
        return Err(mistake_in(
            &input.ident,
            "only a struct can be a system parameter: for parameters that are used one at a time, give it a `ParamSet` field",
        ));
    };
    if let Some(second) = input.generics.lifetimes().nth(1) {
        return Err(mistake_in(
            second,
            "all fields borrow for one call of the system, so give them one lifetime",
        ));
    }
    let mut lifetimes = data.fields.iter().filter_map(|it| own_lifetime(&it.ty));
    match lifetimes.find(|it| it.ident == "static") {
        Some(forever) => Err(mistake_in(
            forever,
            "a field borrows for one call of the system, so it cannot be `'static`: give the struct a lifetime, and write that here",
        )),
        None => Ok(&data.fields),
    }
}

/// The `'w` of `Res<'w, T>`.
fn own_lifetime(ty: &Type) -> Option<Lifetime> {
    if let Type::Path(path) = unwrapped(ty.clone())
        && let PathArguments::AngleBracketed(arguments) = &path.path.segments.last()?.arguments
        && let GenericArgument::Lifetime(lifetime) = arguments.args.first()?
    {
        return Some(lifetime.clone());
    }
    None
}

/// An impl that keeps the systems which take a refused type silent.
fn stub(private: &TokenStream, input: &DeriveInput) -> TokenStream {
    let (name, (parameters, arguments, predicates)) =
        (&input.ident, input.generics.split_for_impl());
    // Safety: there is no lease to make an item from.
    quote! {
        unsafe impl #parameters #private::Param for #name #arguments #predicates {
            const ACCESS: #private::Access = #private::Access::Wrong;
            type Terms = ();
            type State = ();
            type Lease = ::core::convert::Infallible;
            type Item<'__w> = Self;

            fn init(_: &mut #private::Setup<'_>) {}

            unsafe fn lease(_: &mut (), _: &#private::Run) -> ::core::result::Result<Self::Lease, #private::ParamError> {
                ::core::result::Result::Err(#private::ParamError::Skip)
            }

            unsafe fn item<'__w>(__lease: Self::Lease, _: ::core::option::Option<#private::Visit<'__w, '_, ()>>) -> Self::Item<'__w> {
                match __lease {}
            }
        }
    }
}

struct Struct<'a> {
    private: &'a TokenStream,
    input: &'a DeriveInput,
    fields: &'a Fields,
    lending: Lending<'a>,
}

impl<'a> Struct<'a> {
    fn new(private: &'a TokenStream, input: &'a DeriveInput, fields: &'a Fields) -> Self {
        let generics = &input.generics;
        let names = generics.type_params().map(|it| &it.ident);
        let lent = names.filter(|name| {
            has_bound(generics, name, &["SystemParam"]) || is_part(name, fields, &["Option"])
        });
        let lending = Lending {
            generics,
            lent: lent.collect(),
            projection: (quote!(#private::Param), quote!(Item)),
        };
        Self {
            private,
            input,
            fields,
            lending,
        }
    }

    /// The types of the fields that name a generic parameter, or with `false` of the others.
    fn types(&self, open: bool) -> impl Iterator<Item = &'a Type> {
        let (generics, types) = (&self.input.generics, self.fields.iter().map(|it| &it.ty));
        types.filter(move |ty| names_a_parameter(ty.to_token_stream(), generics) == open)
    }

    /// The type of each field, while the struct is lent for `lifetime`. If `__ECS_CHECKED` has an error
    /// then so have these, and rustc says no more about them.
    fn lent_for(&self, lifetime: &Lifetime) -> Vec<TokenStream> {
        let private = self.private;
        let types = (self.fields.iter()).map(|it| self.lending.field(&it.ty, lifetime));
        types
            .map(|ty| quote!(#private::Once<#private::Proof<__ECS_CHECKED>, #ty>))
            .collect()
    }

    /// The struct's generics, with the bounds under which it is a parameter.
    fn bounded(&self) -> Generics {
        let (private, written, any) = (self.private, &self.input.generics, any_lifetime());
        let mut added = Vec::new();
        for name in written.type_params().map(|it| &it.ident) {
            if !has_bound(written, name, TERM_TRAITS) && !is_part(name, self.fields, MADE_OF_TERMS)
            {
                let name = detached(name);
                added.push(quote!(#name: 'static));
            }
        }
        for ty in self.types(true).map(|ty| self.lending.field(ty, &any)) {
            added.push(quote!(for<#any> #ty: #private::Field<#any>));
        }
        let mut generics = written.clone();
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.extend(self.lending.predicates());
        predicates.extend((added.into_iter()).flat_map(syn::parse2::<syn::WherePredicate>));
        generics
    }

    fn expand(&self) -> TokenStream {
        let (private, forever) = (self.private, parse_quote!('static));
        let imports = declared_imports(private);
        let fixed = self.types(false).map(|ty| self.lending.field(ty, &forever));
        let checks = fixed.map(|ty| declared(&ty.to_token_stream()));
        let (param, locals, blame) = (self.param(), self.list_locals(), self.blame());
        quote! {
            const _: () = {
                const __ECS_CHECKED: ::core::primitive::bool = { #imports #(let _ = #checks;)* true };
                #param
                #locals
                #blame
            };
        }
    }

    /// The value of `ACCESS`. For a struct that is not generic, also constants that fail at the guilty field.
    fn access(&self, types: &[TokenStream]) -> (TokenStream, Option<TokenStream>) {
        let private = self.private;
        let names = self.fields.members().map(|member| match member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        });
        let lists = quote!(&[#(<#types as #private::Param>::ACCESS),*], &[#(#names),*]);
        if is_generic(&self.input.generics) {
            return (quote!(#private::Access::All(#lists)), None);
        }
        let checks = self.fields.iter().enumerate().map(|(position, field)| {
            let (name, ty) = (&field.ident, &field.ty);
            let (owner, arguments) = (
                quote!(#private::FieldCheck),
                quote!(__ECS_FIELDS, #position),
            );
            call_at(ends(&quote!(#name #ty)), &owner, "field", &arguments)
        });
        let name = self.input.ident.unraw().to_string();
        let checks = quote! {
            const __ECS_FIELDS: #private::FieldCheck = #private::FieldCheck::of(#name, #lists);
            const _: () = { const CHECK: () = { #(#checks;)* }; };
        };
        (quote!(__ECS_FIELDS.access()), Some(checks))
    }

    fn param(&self) -> TokenStream {
        let (private, name, vis) = (self.private, &self.input.ident, &self.input.vis);
        let (generics, call) = (self.bounded(), Lifetime::new("'__w", Span::call_site()));
        let (parameters, arguments, predicates) = generics.split_for_impl();
        let (types, items) = (self.lent_for(&parse_quote!('static)), self.lent_for(&call));
        let ((access, checks), item_arguments) =
            (self.access(&types), self.lending.arguments(&call));
        let params: Vec<_> = (types.iter().map(|ty| quote!(<#ty as #private::Param>))).collect();
        let positions: Vec<_> = (0..types.len()).map(Index::from).collect();
        let (members, lists) = (self.fields.members(), local_lists(private, &types));
        let states = quote!(let __states = __states.get::<(#(#params::State,)*)>(););
        let (result, marker) = (
            quote!(::core::result::Result),
            quote!(::core::marker::PhantomData),
        );
        // Safety: `ACCESS` lists that of each field, or is `Wrong` beside a constant that fails. Each method
        // calls that of each field, with its own state and lease. `types` and `items` differ only in lifetimes.
        quote! {
            #checks

            #[doc(hidden)]
            #vis struct __EcsLease #parameters ((#(#params::Lease,)*), #marker<fn(&#name #arguments)>) #predicates;

            #[automatically_derived]
            impl #parameters ::core::clone::Clone for __EcsLease #arguments #predicates {
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl #parameters ::core::marker::Copy for __EcsLease #arguments #predicates {}

            #[doc(hidden)]
            unsafe impl #parameters #private::Param for #name #arguments #predicates {
                const ACCESS: #private::Access = #access;
                type Terms = ();
                type State = #private::FieldStates;
                type Lease = __EcsLease #arguments;
                type Item<#call> = #name #item_arguments;

                fn init(__setup: &mut #private::Setup<'_>) -> #private::FieldStates {
                    __setup.add_local_types(#lists);
                    #private::FieldStates::new((#(#params::init(__setup),)*))
                }

                #[inline]
                unsafe fn lease(__states: &mut #private::FieldStates, __run: &#private::Run) -> #result<Self::Lease, #private::ParamError> {
                    #states
                    #result::Ok(__EcsLease((#(unsafe { #params::lease(&mut __states.#positions, __run) }?,)*), #marker))
                }

                unsafe fn check(__states: &mut #private::FieldStates, __run: &#private::Run) -> #result<(), #private::ParamError> {
                    #states
                    #(let () = unsafe { #params::check(&mut __states.#positions, __run) }?;)*
                    #result::Ok(())
                }

                #[inline(always)]
                unsafe fn item<#call>(__lease: Self::Lease, __visit: ::core::option::Option<#private::Visit<#call, '_, ()>>) -> Self::Item<#call> {
                    let __leases = __lease.0;
                    #name { #(#members: unsafe { #private::field_item::<#types, #items>(__leases.#positions, &__visit) }),* }
                }
            }
        }
    }

    /// Lists the locals of the fields that name a generic parameter. `init` sees to the others.
    fn list_locals(&self) -> TokenStream {
        let (private, name) = (self.private, &self.input.ident);
        let open: Vec<_> = self.types(true).collect();
        let (_, arguments, _) = self.input.generics.split_for_impl();
        let mut generics = self.input.generics.clone();
        generics.params.push(parse_quote!(__Can));
        let (written, (parameters, ..)) = (self.written_predicates(), generics.split_for_impl());
        quote! {
            #[doc(hidden)]
            impl #parameters #private::LocalsThat<__Can> for #name #arguments where #written #(#open: #private::LocalsThat<__Can>,)* {
                fn list(__types: &mut #private::Vec<&'static #private::TypeInfo>) {
                    #(<#open as #private::LocalsThat<__Can>>::list(__types);)*
                }
            }
        }
    }

    /// Makes the error for a wrong argument of a generic struct that of the field which it does not suit.
    fn blame(&self) -> Option<TokenStream> {
        let (private, name) = (self.private, &self.input.ident);
        let (parameters, arguments, _) = self.input.generics.split_for_impl();
        let of_fields = self.types(true).map(|ty| match as_name(ty) {
            Some(name) => {
                let name = detached(&name);
                quote!(#name: #private::SystemParam,)
            }
            None => quote!((): #private::Parameter<#ty>,),
        });
        let bounds = match self.may_lack_a_bound() {
            true => quote!(#name #arguments: #private::SuitsFields),
            false => of_fields.collect(),
        };
        let written = self.written_predicates();
        is_generic(&self.input.generics).then(|| {
            quote! {
                #[doc(hidden)]
                impl #parameters #private::Parameter<#name #arguments> for () where #written #bounds {}
            }
        })
    }

    /// Whether a type parameter that is not lent goes to another struct, which might take it for a system
    /// parameter. Each field is then right by itself, and the whole is not.
    fn may_lack_a_bound(&self) -> bool {
        let names = self.input.generics.type_params().map(|it| &it.ident);
        let kept = names.filter(|it| !self.lending.lent.contains(it));
        let kept: Generics = parse_quote!(<#(#kept),*>);
        let mut structs = self
            .types(true)
            .flat_map(holders)
            .filter(|it| !is_local(it));
        structs.any(|it| names_a_parameter(it.into_token_stream(), &kept))
    }

    fn written_predicates(&self) -> TokenStream {
        let clause = self.input.generics.where_clause.iter();
        let predicates = clause.flat_map(|it| &it.predicates);
        quote!(#(#predicates,)*)
    }
}

//! The items that `#[index]` and `#[spatial_index]` add. Their parameters are parsed as a system's are.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{ItemFn, ReturnType, Signature, Type, parse_quote};

use super::expand::{bounded, check};
use super::parse;
use super::syntax::{Function, Macro, Owner, Parameter, declared_imports};
use crate::keyed;
use crate::options::{Options, ends, mistake_in};
use crate::spans::call_at;
use crate::stored::is_generic;
use crate::text::text;
use crate::walk::Visitor;

pub(super) fn expand(which: Macro, options: &mut Options, item: &mut ItemFn) -> TokenStream {
    let (system, private) = (parse::function(which, options, item), options.private());
    let Owner::Function(namesake) = &system.owner else {
        unreachable!("an index is declared on a function")
    };
    let (declared, output, kind) = match which {
        Macro::Index => (quote!(Index), quote!(Key), quote!(ByKey)),
        _ => (quote!(SpatialIndex), quote!(Output), quote!(BySpace)),
    };
    let (result, mut generics) = (result(which, &item.sig), bounded(options, &system));
    let generic = is_generic(&generics);
    if let (true, Ok(result)) = (generic, &result) {
        let bound = match which {
            Macro::Index => quote!(IndexKey),
            _ => quote!(Located),
        };
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.push(parse_quote!(#result: #private::#bound));
    }
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let name = namesake.name();
    let identity = keyed::describe(&private, &name.unraw().to_string(), &generics);
    let function = system.functions.first().filter(|_| result.is_ok());
    let params = function
        .iter()
        .flat_map(|it| &it.parameters)
        .map(|it| &it.name);
    let names = quote! {
        #private::Names { ty: const { #identity }, generic: #generic, params: &[#(#params),*] }
    };
    let definition = match function {
        Some(function) => definition(&private, &names, function),
        None => quote!(#private::Definition::broken(#names)),
    };
    let node =
        quote!(#private::Node::System(<#private::#kind<#name> as #private::AnyIndex>::UPKEEP));
    let check = (!generic && function.is_some()).then(|| check(&private, &system, &node));
    let result = match result {
        Ok(result) if generic => result,
        Ok(result) => vouched(&private, which, &result),
        // An error inside a type keeps rustc quiet about every use of that type.
        Err(error) => {
            let error = error.into_compile_error();
            quote!(<() as #private::Vouched<{ #error }>>::Itself)
        }
    };
    let namesake = namesake.definition(&generics);
    // Safety: the definition is made from the function's own types.
    quote! {
        #namesake
        unsafe impl #parameters #private::#declared for #name #arguments #predicates {
            type #output = #result;
            const DEFINITION: #private::Definition<Self::#output> = #definition;
        }
        #check
    }
}

/// The type `result`, with a check that an index may return it. A bound would fail at each use too.
fn vouched(private: &TokenStream, which: Macro, result: &TokenStream) -> TokenStream {
    let name = text(result.clone());
    let (constant, message) = match which {
        Macro::Index => (
            quote!(KEY),
            format!(
                "[ECS13] `{name}` cannot be the key of an index, which must be `Hash + Eq + Send + Sync`.\n\
                 Derive `PartialEq`, `Eq` and `Hash` for it. Round a float to an integer, or use a \
                 `#[spatial_index]` to search by distance."
            ),
        ),
        _ => (
            quote!(LOCATED),
            format!(
                "[ECS13] a spatial index cannot return `{name}`.\n\
                 Return `(point, value)`: the point is `[f32; N]` or `[f64; N]` with `N` 2 or 3, and the \
                 value is `Send + Sync` and may be `()`. Turn a vector into an array, as with `.into()`."
            ),
        ),
    };
    let arguments = quote!(#private::Returns::<#result>::#constant, #message);
    let check = call_at(
        ends(result),
        &quote!(#private::Returns<()>),
        "vouch",
        &arguments,
    );
    quote! {
        <#result as #private::Vouched<{
            use #private::MayNotReturn as _;
            // The import would otherwise be reported as unused.
            let _ = #private::Returns::<*const ()>::KEY;
            #check
        }>>::Itself
    }
}

/// Names the parameters' types once, so that a bad one gives one error.
fn definition(private: &TokenStream, names: &TokenStream, function: &Function) -> TokenStream {
    let Function {
        path, parameters, ..
    } = function;
    let types = parameters.iter().map(Parameter::declared_term);
    let (locals, filter) = (function.arguments(), function.filter_value(private));
    let imports = (!parameters.is_empty()).then(|| declared_imports(private));
    quote! {{
        #imports
        #private::index_definition(
            #names,
            (#(#types,)*),
            #filter,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |(#(#locals,)*)| #path(#(#locals),*)
        )
    }}
}

/// The type that the function returns, unless its tokens show that an index cannot keep it.
fn result(which: Macro, signature: &Signature) -> syn::Result<TokenStream> {
    let wanted = match which {
        Macro::Index => "the key to find an entity by, as in `-> (i32, i32)`",
        _ => "a point and a value to keep beside it, as in `-> ([f32; 2], ())`",
    };
    let ReturnType::Type(_, written) = &signature.output else {
        return Err(mistake_in(
            &signature.ident,
            format!("this index must return {wanted}"),
        ));
    };
    let mut unfit = Unfit(None);
    unfit.walk(&mut (**written).clone());
    unfit.0.map_or_else(|| Ok(written.to_token_stream()), Err)
}

/// Finds the first part of a result that borrows, or that has no name.
struct Unfit(Option<syn::Error>);

impl Visitor for Unfit {
    fn at_type(&mut self, ty: &mut Type) {
        let is_borrow =
            |lifetime: Option<&syn::Lifetime>| lifetime.is_none_or(|it| it.ident != "static");
        let borrows =
            match &*ty {
                Type::Reference(reference) => is_borrow(reference.lifetime.as_ref()),
                Type::Path(path) => path.path.segments.iter().any(|segment| {
                    match &segment.arguments {
                syn::PathArguments::AngleBracketed(it) => it.args.iter().any(
                    |it| matches!(it, syn::GenericArgument::Lifetime(it) if is_borrow(Some(it))),
                ),
                _ => false,
            }
                }),
                _ => false,
            };
        let message = match ty {
            Type::ImplTrait(_) => {
                "an index keeps what it returns, so that type needs a name: write it out"
            }
            _ if borrows => {
                "an index keeps what it returns, so that cannot borrow: return an owned value, such as a `String` for a `&str`"
            }
            _ => return,
        };
        self.0.get_or_insert_with(|| mistake_in(&*ty, message));
    }
}

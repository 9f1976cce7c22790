//! What `#[system]` adds to the user's function.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Attribute, Block, FnArg, Generics, ItemFn, Pat, PatType, ReturnType, Signature, Type,
    TypeParamBound, parse_quote,
};

use super::syntax::{Function, declared_imports, last_name};
use crate::item::verbatim;
use crate::lifetimes::{arguments_of, unwrapped};
use crate::spans::before;
use crate::stored::is_generic;
use crate::walk::Visitor;

/// Parameters whose arguments are terms, or other parameters.
const QUERIES: &[&str] = &[
    "Query", "Single", "Pairs", "Links", "ParamSet", "Lookup", "Near",
];
/// Parameters whose methods have no bounds.
const UNBOUNDED: &[&str] = &[
    "Commands", "Entity", "Has", "In", "InMut", "Inbox", "Local", "Mut", "Option", "Random",
    "Reduce", "Res", "ResMut", "Scratch",
];

/// Lets the function melt into its loop.
pub(super) fn inline(attrs: &mut Vec<Attribute>) {
    if !attrs.iter().any(|it| it.path().is_ident("inline")) {
        attrs.push(parse_quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
    }
}

/// Keeps an `impl Error` in the result from capturing the borrows of the parameters, since an error
/// outlives the call. `generics` has the type and constant parameters that are in scope.
pub(super) fn capture_no_borrow(signature: &mut Signature, generics: &Generics) {
    struct Captures(Vec<TokenStream>);

    impl Visitor for Captures {
        fn at_type(&mut self, ty: &mut Type) {
            // What converts `Into` a box may borrow, and stated lifetimes and captures stand.
            let says_nothing = |bound: &TypeParamBound| {
                matches!(bound, TypeParamBound::Trait(it)
                    if it.path.segments.last().is_some_and(|last| last.ident != "Into"))
            };
            if let Type::ImplTrait(opaque) = ty
                && opaque.bounds.iter().all(says_nothing)
            {
                let captured = &self.0;
                let bound = TypeParamBound::Verbatim(quote!(use<#(#captured),*>));
                opaque.bounds.push(bound);
            }
        }
    }

    if let ReturnType::Type(_, ty) = &mut signature.output {
        Captures(arguments_of(generics)).walk(ty);
    }
}

/// Starts the body with statements that move parameters into locals of the same names.
///
/// A query goes through `Declared::pass`, so a wrong type is one error and its uses add none. And unlike a
/// parameter, a local can shorten its lifetimes, so `&mut query` fits an alias that has only one.
///
/// The other statements keep clippy from advising a `&Res<T>`, or a component by value, which a system
/// cannot take. An `allow` would clash with a `forbid`.
pub(super) fn add_prologue(
    private: &TokenStream,
    generics: &Generics,
    function: &mut Function,
    signature: &mut Signature,
    block: &mut Block,
) {
    // A generic body lacks the bounds that the macro adds, which other parameters may need.
    let is_query = |name: String| {
        QUERIES.contains(&&*name) || !is_generic(generics) && !UNBOUNDED.contains(&&*name)
    };
    let (mut locals, mut has_query, mut has_shared) = (TokenStream::new(), false, false);
    for (input, parameter) in signature.inputs.iter_mut().zip(&mut function.parameters) {
        let FnArg::Typed(PatType { attrs, pat, ty, .. }) = input else {
            has_shared = true;
            continue;
        };
        if let Type::Reference(to) = unwrapped((**ty).clone()) {
            has_shared |= to.mutability.is_none();
        } else if let Pat::Ident(binding) = &mut **pat
            && (binding.by_ref.is_none() && binding.subpat.is_none())
            && !parameter.name.starts_with('_')
        {
            let (local, mut given) = (binding.to_token_stream(), binding.ident.clone());
            given.set_span(before(given.span()));
            if last_name(ty).is_some_and(is_query) {
                // Where a projection fails, the signature has given the body its error already.
                parameter.is_checked_in_body = !parameter.has_projection;
                let (attrs, declared) = (std::mem::take(attrs), parameter.declared());
                let pass = (parameter.is_checked_in_body).then(|| quote!(#declared.pass));
                let value = pass.map_or(quote!(#given), |pass| quote!(#pass(#given)));
                locals.extend(quote!(#(#attrs)* let #local = #value;));
                (binding.mutability, binding.ident, has_query) = (None, given, true);
            } else if binding.mutability.is_none() && attrs.is_empty() {
                locals.extend(quote!(#[cfg(clippy)] let #local = #given;));
            }
        }
    }
    if locals.is_empty() && !has_shared {
        return;
    }
    let import = has_query.then(|| declared_imports(private));
    let pointer = has_shared.then(raw_pointer);
    // The outer braces have this crate's edition, which drops the temporaries of the body's last
    // expression before the locals. The label keeps `unused_braces` away from the inner ones.
    let body = quote!({ #import #pointer #locals '__ecs_body: #block });
    block.stmts = vec![verbatim(body)];
}

/// Clippy leaves the references of a function alone if it has a raw pointer.
fn raw_pointer() -> TokenStream {
    quote!(#[cfg(clippy)] let _: *const ();)
}

/// Keeps clippy from advising a component by value, in a function that takes only terms.
pub(super) fn keep_references(block: &mut Block) {
    block.stmts.insert(0, verbatim(raw_pointer()));
}

/// Keeps clippy from two complaints that a system cannot mend: that it has many parameters, and that a type
/// parameter is unused when only its options name that.
pub(super) fn spare_lints(function: &mut ItemFn) {
    const CLIPPYS_MOST: usize = 7;
    if function.sig.inputs.len() > CLIPPYS_MOST {
        // It comes first, so that the user's own attributes overrule it.
        (function.attrs).insert(0, parse_quote!(#[allow(clippy::too_many_arguments)]));
    }
    for parameter in function.sig.generics.type_params() {
        let name = &parameter.ident;
        let mention = quote!(#[cfg(clippy)] let _: ::core::marker::PhantomData<#name>;);
        function.block.stmts.insert(0, verbatim(mention));
    }
}

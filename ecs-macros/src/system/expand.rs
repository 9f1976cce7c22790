//! The items that a [`System`] becomes.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{GenericParam, Generics, Type, parse_quote};

use super::input::{NamedInputs, keeps_no_borrow};
use super::locals::{local_types, require_of_locals};
use super::syntax::{Function, Macro, Owner, Parameter, Role, System, Target, declared_imports};
use crate::keyed;
use crate::lifetimes::unwrapped;
use crate::options::{Options, ends};
use crate::saving::Saving;
use crate::spans::{call_at, moved};
use crate::stored::{DefaultValue, is_generic, require_abilities, value_type};
use crate::terms::may_be_unsized;

pub(super) fn system(options: &mut Options, system: &System) -> TokenStream {
    let (private, generics) = (&options.private(), bounded(options, system));
    let (parameters, arguments, predicates) = generics.split_for_impl();
    let (ty, name, definition) = match &system.owner {
        Owner::Function(namesake) => {
            let name = namesake.name();
            (
                quote!(#name #arguments),
                name.unraw().to_string(),
                namesake.definition(&generics),
            )
        }
        Owner::State(ty) => {
            let stateful = quote!(impl #parameters #private::Stateful for #ty #predicates {});
            (ty.to_token_stream(), name_of(ty, &generics), stateful)
        }
    };
    // Every constant costs build time, so those that have their default are left out.
    let may_stay = matches!(system.owner, Owner::State(_)) && system.which == Macro::SolverAction;
    let (send, thread_safe) = may_stay
        .then(|| {
            let [send, sync] =
                [quote!(SEND), quote!(SYNC)].map(|it| quote!(#private::probe!(Self, #it)));
            (
                quote!(const SEND: ::core::primitive::bool = #send;),
                quote!(const THREAD_SAFE: ::core::primitive::bool = #private::both(#send, #sync);),
            )
        })
        .unzip();
    let identity = keyed::describe(private, &name, &generics);
    let saving = Saving::parse(options);
    let (names, (signature, desc)) = (&saving.names, describe(options, &saving, system));
    let signature = signature.map(|it| quote!(impl #parameters #ty #predicates { #[doc(hidden)] const __ECS_SIGNATURE: #private::Signature = #it; }));
    let fits = fits(private, system, &generics, &ty);
    let borrows: Vec<_> = system
        .functions
        .iter()
        .filter_map(|function| keeps_no_borrow(private, function))
        .collect();
    let borrows = (!borrows.is_empty())
        .then(|| quote!(#[doc(hidden)] impl #parameters #ty #predicates { #(#borrows)* }));
    let check = (!is_generic(&generics))
        .then(|| check(private, system, &quote!(<#ty as #private::Entry>::NODE)));
    // Safety: the description is made from the functions' own types, and a job's state and inputs are
    // checked to be thread-safe.
    quote! {
        #definition
        #signature
        #[doc(hidden)]
        unsafe impl #parameters #private::Entry for #ty #predicates {
            const TYPE: &'static #private::Type = #identity #names;
            const NODE: #private::Node = #private::Node::System(#desc);
            #send
        }
        unsafe impl #parameters #private::System for #ty #predicates { #thread_safe }
        #fits
        #borrows
        #check
    }
}

/// The system's generics, with the bounds under which it can be scheduled.
pub(super) fn bounded(options: &Options, system: &System) -> Generics {
    let mut generics = keyed::bounded(&options.private(), &system.generics);
    let private = options.private();
    for (option, bound) in [
        ("clone", quote!(::core::clone::Clone)),
        ("serde", quote!(#private::Serde)),
    ] {
        if options.has(option) && !options.has("transient") {
            require_of_locals(&mut generics, system, &bound);
        }
    }
    match system.owner {
        Owner::Function(..) => return thread_safe(generics),
        Owner::State(_) if is_generic(&generics) => {
            if system.which == Macro::System {
                generics = thread_safe(generics);
            }
            DefaultValue::Kept.require(&mut generics);
            require_abilities(&mut generics, options);
        }
        Owner::State(_) => {}
    }
    generics
}

/// `generics`, with `Send + Sync` on each parameter that a component might hold. A contract is neither.
fn thread_safe(mut generics: Generics) -> Generics {
    let mut sized = generics.clone();
    sized.params = (generics.type_params())
        .filter(|it| !may_be_unsized(&generics, &it.ident))
        .map(|it| GenericParam::Type(it.clone()))
        .collect();
    let bounds = quote!(::core::marker::Send + ::core::marker::Sync);
    generics.where_clause = keyed::bounded_by(&sized, &bounds).where_clause;
    generics
}

/// The name of a stateful system. The arguments of a generic one are added where they are known.
fn name_of(ty: &Type, generics: &Generics) -> String {
    let text = |tokens: &dyn ToTokens| {
        tokens
            .to_token_stream()
            .to_string()
            .replace(' ', "")
            .replace(',', ", ")
            .replace("r#", "")
    };
    match &unwrapped(ty.clone()) {
        Type::Path(path) if let Some(last) = path.path.segments.last() => {
            if is_generic(generics) {
                text(&last.ident)
            } else {
                text(last)
            }
        }
        ty => text(ty),
    }
}

/// An expression for the `SystemDesc`, and for a condition one for the signature that it names.
fn describe(
    options: &mut Options,
    saving: &Saving,
    system: &System,
) -> (Option<TokenStream>, TokenStream) {
    let (private, generic) = (&options.private(), is_generic(&system.generics));
    let mut signatures: Vec<_> = system
        .functions
        .iter()
        .map(|function| signature(private, system.which, function))
        .collect();
    let named = signatures
        .first_mut()
        .filter(|_| system.which == Macro::Condition)
        .map(|it| std::mem::replace(it, quote!(Self::__ECS_SIGNATURE)));
    let kind = match system.which {
        Macro::System | Macro::Index | Macro::SpatialIndex => None,
        Macro::SolverAction => Some(quote!(#private::SystemKind::Action)),
        Macro::Condition if named.is_some() => Some(quote!(Self::__ECS_SIGNATURE.kind)),
        Macro::Condition => Some(quote!(#private::SystemKind::Test)),
    };
    let functions = system.functions.iter().zip(signatures).map(|(function, signature)| {
        let names = function.parameters.iter().map(|parameter| &parameter.name);
        let method = if function.role == Role::Plain { String::new() } else { function.name.unraw().to_string() };
        let (call, shape) = match function.role {
            Role::Plain if system.which != Macro::Condition => return quote!(#signature.plain(&[#(#names),*])),
            Role::ForEach => (quote!(Body), quote!(PerEntity)),
            Role::Plain | Role::Update | Role::Pre | Role::Post => (quote!(Body), quote!(Whole)),
            Role::Activate => (quote!(Activate), quote!(Whole)),
            Role::Deactivate => (quote!(Deactivate), quote!(Whole)),
            Role::OnScheduling => (quote!(OnScheduling), quote!(Either)),
            Role::OnJobsComplete => (quote!(OnJobsComplete), quote!(Either)),
        };
        quote!(#signature.function(#method, #private::Call::#call, #private::Shape::#shape, &[#(#names),*]))
    });
    // Each field that is written costs build time, so those that have their default are left out.
    let mut fields = TokenStream::new();
    for name in ["after", "before"] {
        let (field, targets) = (format_ident!("{name}"), options.list::<Target>(name));
        if !targets.is_empty() {
            let targets = targets.into_iter().map(|Target { optional, ty }| quote!(#private::Target { ty: <#ty as #private::Entry>::TYPE, optional: #optional }));
            fields.extend(quote!(#field: &[#(#targets),*],));
        }
    }
    if let Some(order) = options.value("order") {
        fields.extend(quote!(order: ::core::option::Option::Some(#order),));
    }
    fields.extend(options.has("transient").then(|| quote!(transient: true,)));
    fields.extend(local_types(private, system));
    if let Owner::State(_) = system.owner {
        let data = quote!(&const { #private::state_data(<Self as #private::Entry>::TYPE) });
        let value = value_type(options, saving, &data, DefaultValue::Kept, &[]);
        fields.extend(quote!(state: ::core::option::Option::Some(&const { #value }),));
    }
    fields.extend(kind.map(|kind| quote!(kind: #kind,)));
    fields.extend(generic.then(|| quote!(generic: true,)));
    let threads = thread_checks(private, system);
    let desc = quote! {{
        #threads
        &#private::SystemDesc {
            ty: <Self as #private::Entry>::TYPE,
            functions: &[#(#functions),*],
            #fields
            ..*#private::SystemDesc::NOBODY
        }
    }};
    (named, desc)
}

/// Names the parameters' types once, so that a bad one gives one error.
fn signature(private: &TokenStream, which: Macro, function: &Function) -> TokenStream {
    let parameters = &function.parameters;
    let of = if which == Macro::Condition {
        quote!(condition_signature)
    } else {
        quote!(system_signature)
    };
    let types = if parameters.is_empty() {
        quote!(())
    } else {
        let types = parameters.iter().map(|it @ Parameter { ty, .. }| {
            if it.is_checked_in_body {
                quote!(__EcsDeclared::<#ty>::UNCHECKED)
            } else {
                it.declared()
            }
        });
        quote!((#(#types,)*))
    };
    let callee = callee(function);
    let (locals, filter) = (function.arguments(), function.filter_value(private));
    let mut call = quote!(#callee(#(#locals),*));
    // rustc blames this argument for a wrong return type.
    let span = function.output.unwrap_or(function.name.span());
    let phantom = quote!(core::marker::PhantomData);
    let output = quote_spanned!(span=> ::#phantom::<>);
    if function.output.is_some() && which != Macro::Condition {
        call = quote!(#private::boxed_error(#output, #call));
    }
    let imports = (!parameters.is_empty()).then(|| declared_imports(private));
    // Type arguments here would make the borrow checker prove every bound once more.
    quote! {{
        #imports
        #private::#of(
            #types,
            #filter,
            #output,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |(#(#locals,)*)| #call
        )
    }}
}

/// An expression for the function.
///
/// A wrong `Single` is an error wherever the function is named or called. So the name stands at that
/// parameter, which makes its error a copy of the first, and the call is of an unknown type.
fn callee(function: &Function) -> TokenStream {
    let Some(single) = function.parameters.iter().find(|it| it.has_projection) else {
        return function.path.clone();
    };
    let (declared, path) = (single.declared(), moved(&function.path, ends(&single.ty)));
    quote!(#declared.pass(#path))
}

/// Statements that compile only if what may leave the calling thread is thread-safe.
fn thread_checks(private: &TokenStream, system: &System) -> TokenStream {
    if system.which == Macro::SolverAction {
        return TokenStream::new();
    }
    let parameters = system
        .functions
        .iter()
        .filter(|function| function.role.is_body())
        .flat_map(|function| &function.parameters);
    let inputs =
        parameters.filter_map(|parameter| Some(parameter.input.as_ref()?.thread_check(private)));
    let state = match &system.owner {
        Owner::State(ty) => Some(quote!(#private::job_state::<#ty>();)),
        Owner::Function(..) => None,
    };
    inputs.chain(state).collect()
}

fn fits(
    private: &TokenStream,
    system: &System,
    generics: &Generics,
    ty: &TokenStream,
) -> TokenStream {
    let mut named = NamedInputs::default();
    let inputs = system
        .functions
        .iter()
        .flat_map(|function| &function.parameters)
        .filter_map(|parameter| parameter.input.as_ref());
    let (bounds, by_value): (Vec<_>, Vec<_>) =
        inputs.map(|input| input.bound(private, &mut named)).unzip();
    let mut generics = generics.clone();
    generics.params.insert(0, parse_quote!(__G));
    named.declare(&mut generics);
    let by_value = (!bounds.is_empty()).then(|| {
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(__G: #(#bounds)+*));
        quote!(const BY_VALUE: ::core::primitive::bool = #private::agree(&[#(#by_value),*]);)
    });
    let (parameters, _, predicates) = generics.split_for_impl();
    quote!(#[doc(hidden)] unsafe impl #parameters #private::Fits<__G> for #ty #predicates { #by_value })
}

/// A constant that fails at the guilty parameter. It has a name, so it does not count as a use.
pub(super) fn check(private: &TokenStream, system: &System, node: &TokenStream) -> TokenStream {
    let mut checks = TokenStream::new();
    let mut check = |method: &str, positions: TokenStream, tokens: &TokenStream| {
        let arguments = quote!(__ecs_suspect, #positions);
        let call = call_at(
            ends(tokens),
            &quote!(#private::SystemCheck),
            method,
            &arguments,
        );
        checks.extend(quote!(#call;));
    };
    for (index, function) in system.functions.iter().enumerate() {
        for (position, parameter) in function.parameters.iter().enumerate() {
            check("param", quote!(#index, #position), &parameter.tokens);
        }
        check("function", quote!(#index), &function.name.to_token_stream());
    }
    quote! {
        const _: () = {
            const CHECK: () = {
                let __ecs_suspect = #private::SystemCheck::of(#node);
                #checks
            };
        };
    }
}

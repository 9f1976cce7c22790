//! The items that a schedule or a solver becomes.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Ident, Path, Type};

use super::input::Input;
use super::layout::Layout;
use super::syntax::{Declaration, Macro, Need, SectionKind, cfgs};
use crate::options::ends;
use crate::spans::call_at;

pub(super) fn declaration(which: Macro, krate: &Path, declaration: &Declaration) -> TokenStream {
    let private = &quote!(#krate::__private);
    let Declaration {
        attrs, vis, name, ..
    } = declaration;
    let (definition, items) = match which {
        Macro::Schedule => (quote!(#vis struct #name {}), schedule(private, declaration)),
        Macro::Solver => {
            let (traits, methods) = (
                solver(krate, private, declaration),
                methods(krate, private, declaration),
            );
            let definition = quote! {
                #vis struct #name { #[doc(hidden)] solver_state: #private::SolverState<#name> }
            };
            (definition, quote!(#traits #methods))
        }
    };
    let (cfgs, rest) = (
        cfgs(attrs),
        Layout::around(which, private, declaration, &items),
    );
    quote! {
        #(#attrs)* #definition
        #(#cfgs)* #rest
    }
}

fn schedule(private: &TokenStream, declaration: &Declaration) -> TokenStream {
    let name = &declaration.name;
    let text = name.unraw().to_string();
    let (generics, bounds) = declaration.input.generics(private);
    // Safety: `NODE` and `NESTING` are made of the entries' own, and `Layout` has checked every entry
    // against the input that `Fits` asks for.
    quote! {
        #[doc(hidden)]
        unsafe impl #private::Entry for #name {
            const TYPE: &'static #private::Type = &#private::Type::new::<#name>(
                ::core::module_path!(),
                #text,
                #private::site!(),
                #private::Form::Named,
                &[],
            );
            const NODE: #private::Node =
                <#private::NodeOf<#name, { __ECS_HEALTH.is_sound() }> as #private::Schedule>::NODE;
            const NESTING: ::core::option::Option<#private::StaticRef<#private::Nesting>> =
                ::core::option::Option::Some(#private::StaticRef::new(&__ECS_NESTING));
        }
        #[doc(hidden)]
        impl #private::Schedule for #name {
            const NODE: #private::Node = #private::Node::Schedule(<#name as #private::Entry>::TYPE, __ECS_LAYOUT);
        }
        #[doc(hidden)]
        unsafe impl<#generics> #private::Fits<__G> for #name where #(#bounds),* {}
    }
}

fn solver(krate: &Path, private: &TokenStream, declaration: &Declaration) -> TokenStream {
    let name = &declaration.name;
    let text = name.unraw().to_string();
    let formatter = Ident::new("formatter", Span::mixed_site());
    let names = declaration.stores_keyword.as_ref().map(|keyword| {
        let arguments = quote!(&__ECS_PLAN, __ECS_LAYOUT);
        let check = call_at(ends(keyword), &quote!(#private::StoresCheck), "names", &arguments);
        quote!(#[allow(long_running_const_eval)] const _: () = if __ECS_DRAFT.verdict.is_sound() { #check };)
    });
    quote! {
        #names
        #[allow(long_running_const_eval)]
        const __ECS_TEXT: &[::core::primitive::u8] = &__ECS_DRAFT.text::<{ __ECS_DRAFT.len.text }>();
        #[allow(long_running_const_eval)]
        static __ECS_PLAN: #private::Plan = #private::assemble(
            #private::Graph {
                name: #text,
                systems: &__ECS_DRAFT.systems::<{ __ECS_DRAFT.len.systems }>(__ECS_TEXT),
                steps: &__ECS_DRAFT.steps::<{ __ECS_DRAFT.len.steps }>(),
                edges: &__ECS_DRAFT.edges::<{ __ECS_DRAFT.len.edges }>(),
                sections: &__ECS_DRAFT.sections::<{ __ECS_DRAFT.len.sections }>(),
            },
            &__ECS_DRAFT.needs::<{ __ECS_LAYOUT.needs.len() }>(__ECS_LAYOUT),
            &__ECS_DRAFT.data::<{ __ECS_DRAFT.len.data }>(__ECS_TEXT),
            &__ECS_DRAFT.regions::<{ __ECS_DRAFT.len.regions }>(),
        );
        #[doc(hidden)]
        unsafe impl #private::Assembled for #name {
            type Threads = <#private::Sendable<{ __ECS_SEND }> as #private::Marker>::Type;
            const LAYOUT: &'static #private::Layout = __ECS_LAYOUT;
            const BUILT_IN: &'static [&'static #private::Data] = #private::BUILT_IN;
            fn with_solver_state(__machine: #private::SolverState<Self>) -> Self {
                Self { solver_state: __machine }
            }
            fn solver_state(&self) -> &#private::SolverState<Self> {
                &self.solver_state
            }
            fn solver_state_mut(&mut self) -> &mut #private::SolverState<Self> {
                &mut self.solver_state
            }
        }
        impl #krate::Solver for #name {
            const PLAN: &'static #private::Plan = &__ECS_PLAN;
        }
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, #formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                #formatter.debug_struct(#text).finish_non_exhaustive()
            }
        }
    }
}

fn methods(krate: &Path, private: &TokenStream, declaration: &Declaration) -> TokenStream {
    let name = &declaration.name;
    let world = Ident::new("world", Span::mixed_site());
    // Safety: `Layout` has checked every entry of the section against the input that is lent here.
    let method = |name: &Ident, input: &Input, group: TokenStream| {
        let (parameter, lend) = (input.parameter(), input.lend(private));
        let lent = Input::name();
        quote! {
            ///
            /// # Errors
            /// Lists the systems and commands that failed; all others have still run. It runs
            /// nothing if the world is not the one that this solver was made for.
            pub fn #name(&mut self, #world: &mut #krate::World, #parameter)
                -> ::core::result::Result<(), #krate::RunError>
            {
                let #lent = #lend;
                unsafe { #private::SolverState::state_mut(&mut self.solver_state).run(#world, #group, #private::Lend::lend(&#lent)) }
            }
        }
    };
    let update = method(
        &Ident::new("update", Span::call_site()),
        &declaration.input,
        quote!(::core::option::Option::None),
    );
    let (mut groups, mut earlier, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for section in &declaration.sections {
        let SectionKind::Group(name, declared) = &section.kind else {
            continue;
        };
        // `cfg` may have removed some of the groups before this one.
        let index = quote!(<[()]>::len(&[#(#earlier),*]));
        let method = method(name, declared, quote!(::core::option::Option::Some(#index)));
        let (attrs, cfgs) = (&section.attrs, cfgs(&section.attrs));
        let summary = (attrs.len() == cfgs.len()).then(|| format!(" Runs the group `{name}`."));
        let summary = summary.iter();
        groups.push(quote!(#(#attrs)* #(#[doc = #summary])* #method));
        earlier.push(quote!(#(#cfgs)* ()));
        checks.extend(refuse_if_hidden(private, name, declared).map(|it| quote!(#(#cfgs)* #it)));
    }
    let new = constructor(krate, private, &world, &declaration.needs);
    quote! {
        impl #name {
            #new
            /// Runs `on_scheduling`, `jobs` and `on_jobs_complete`, and the first time `on_start`
            /// before them.
            #update
            #(#groups)*
        }
        #(#checks)*
    }
}

/// Rust prefers a trait's `&self` method to a group's `&mut self` one. If both take the same arguments, a
/// call of the group would compile and not run it.
fn refuse_if_hidden(private: &TokenStream, group: &Ident, input: &Input) -> Option<TokenStream> {
    let name = group.unraw().to_string();
    let is_hidden = match (name.as_str(), input.is_none()) {
        ("snapshot" | "fork", true) => quote!(true),
        ("checksum", true) | ("save" | "save_file", false) => quote!(#private::HAS_SERDE),
        _ => return None,
    };
    let check = call_at(
        ends(group),
        &quote!(#private::GroupCheck),
        "name",
        &quote!(#is_hidden, #name),
    );
    Some(quote!(const _: () = #check;))
}

fn constructor(krate: &Path, private: &TokenStream, world: &Ident, needs: &[Need]) -> TokenStream {
    let (mut parameters, mut given, mut present) = (Vec::new(), Vec::new(), Vec::new());
    let mut taken = vec![world.to_string()];
    for (index, need) in needs.iter().enumerate() {
        let (cfgs, ty) = (cfgs(&need.attrs), need.name(index));
        if need.present {
            present.push(quote!(#(#cfgs)* __EcsListed::<#ty>::need()));
            continue;
        }
        let name = parameter_name(&need.ty)
            .filter(|name| {
                !taken.contains(name) && name != "gen" && syn::parse_str::<Ident>(name).is_ok()
            })
            .unwrap_or_else(|| format!("resource__{}", taken.len()));
        let ident = Ident::new(&name, Span::mixed_site());
        taken.push(name);
        parameters.push(quote!(#(#cfgs)* #ident: #ty));
        given.push(quote!(#(#cfgs)* __EcsListed::<#ty>::give(#world, #ident);));
    }
    quote! {
        /// Makes the solver for a world, and gives the world the resources that are passed.
        ///
        /// # Errors
        /// Fails, and changes nothing, if the world lacks a resource that `needs` lists with `&`.
        pub fn new(#world: &mut #krate::World, #(#parameters),*)
            -> ::core::result::Result<Self, #krate::Error>
        {
            #private::SolverState::new(#world, move |#world| { #(#given)* }, &[#(#present),*])
                .map(|__machine| Self { solver_state: __machine })
        }
    }
}

/// `wind_speed` for `WindSpeed`, which is what the docs of `new` then show.
fn parameter_name(ty: &Type) -> Option<String> {
    let Type::Path(path) = ty else { return None };
    let written = path.path.segments.last()?.ident.unraw().to_string();
    let mut name = String::new();
    for letter in written.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    // A unit struct of the parameter's name would make it a pattern.
    (name != written).then_some(name)
}

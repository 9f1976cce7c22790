//! Turns entries into the constant that the planner reads, and the checks that types must pass.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, TypePath};

use super::condition::Condition;
use super::input::Input;
use super::nesting;
use super::syntax::{
    Declaration, Entry, EntryKind, Filling, Head, Macro, Modifier, Need, SectionKind, Times, cfgs,
    has_no_arguments,
};
use crate::options::ends;
use crate::spans::{self, after, before};

/// The parts of an expansion that come from a declaration's entries.
pub(super) struct Layout<'a> {
    private: &'a TokenStream,
    /// Where errors can be shown. The planner names one by its position.
    sites: Vec<(Span, Span)>,
    /// The `cfg`s of all that is around the current entry.
    around: Vec<&'a Attribute>,
    /// The `Part` of each entry, with its site.
    parts: Vec<TokenStream>,
    /// The statements that check the current section's entries against its input.
    fits: Vec<TokenStream>,
    /// The functions that hold those statements, and the aliases of the listed types.
    checks: TokenStream,
    /// For each count that may be a constant or a condition: an import, and what it shadows.
    imports: TokenStream,
    fallbacks: TokenStream,
}

impl<'a> Layout<'a> {
    /// An anonymous constant that holds `items`, which may use `__ECS_LAYOUT` and `__ECS_DRAFT`, and
    /// also `__ECS_SEND` in a solver or `__ECS_NESTING` and `__ECS_HEALTH` in a schedule. It fails to
    /// compile if the declaration has a mistake.
    pub(super) fn around(
        which: Macro,
        private: &'a TokenStream,
        declaration: &'a Declaration,
        items: &TokenStream,
    ) -> TokenStream {
        let mut layout = Self {
            private,
            sites: vec![ends(&declaration.name)],
            around: Vec::new(),
            parts: Vec::new(),
            fits: Vec::new(),
            checks: TokenStream::new(),
            imports: TokenStream::new(),
            fallbacks: TokenStream::new(),
        };
        let value = layout.declaration(which, declaration);
        let Self {
            sites,
            parts,
            checks,
            imports,
            fallbacks,
            ..
        } = layout;
        let (name, parts) = (&declaration.name, quote!(&[#(#parts),*]));
        let (nesting, verdict) = match which {
            Macro::Solver => (
                quote!(const __ECS_SEND: ::core::primitive::bool = #private::all_send(#parts);),
                quote!(&__ECS_DRAFT.verdict),
            ),
            Macro::Schedule => (
                nesting::statics(
                    private,
                    &quote!(<#name as #private::Entry>::TYPE),
                    &quote!(Nests),
                    &parts,
                    &quote!(__ECS_DRAFT.verdict.is_sound()),
                ),
                quote!(#private::PlanResult::or(
                    &const { #private::PlanResult::of(&__ECS_NESTING) },
                    &__ECS_DRAFT.verdict,
                )),
            ),
        };
        let report = nesting::report(private, &verdict, &sites);
        quote! {
            const _: () = {
                use #private::{Listed as __EcsListed, NoCount as _, Unlisted as _};
                #fallbacks
                {
                    #imports
                    const __ECS_LAYOUT: &#private::Layout = &#value;
                    #[allow(long_running_const_eval)]
                    const __ECS_SIZE: #private::Size = #private::Size::of(__ECS_LAYOUT);
                    #[allow(long_running_const_eval)]
                    const __ECS_DRAFT: &#private::PlanBuffers<
                        { __ECS_SIZE.entries },
                        { __ECS_SIZE.claims },
                        { __ECS_SIZE.edges },
                    > = &#private::PlanBuffers::new::<{ __ECS_SIZE.constraints }, { __ECS_SIZE.words }>(
                        __ECS_LAYOUT,
                        &__ECS_SIZE,
                    );
                    #nesting
                    #report
                    #checks
                    #items
                }
            };
        }
    }

    fn declaration(&mut self, which: Macro, declaration: &'a Declaration) -> TokenStream {
        let private = self.private;
        let mut needs = Vec::new();
        for (index, need) in declaration.needs.iter().enumerate() {
            let (cfgs, written, site) = (cfgs(&need.attrs), &need.ty, self.site(ends(&need.ty)));
            let ty = need.name(index);
            if let Some(alias) = need.alias(index) {
                self.checks
                    .extend(quote!(#(#cfgs)* type #alias = #written;));
            }
            let marker = quote!(::core::marker::PhantomData::<#ty>);
            let data = call_at(ends(written), &quote!(()), &quote!(data), &marker);
            needs.push(quote!(#(#cfgs)* (#data, #site)));
        }
        let mut provides = Vec::new();
        for provided in &declaration.provides {
            let (cfgs, ty, site) = (
                cfgs(&provided.attrs),
                &provided.ty,
                self.site(ends(&provided.ty)),
            );
            let marker = quote!(::core::marker::PhantomData::<#ty>);
            let data = call_at(ends(ty), &quote!(()), &quote!(data), &marker);
            provides.push(quote!(#(#cfgs)* (#data, #site)));
        }
        let stores: Vec<_> = declaration
            .stores
            .iter()
            .zip(0..)
            .map(|(it, index)| self.stored(it, index))
            .collect();
        let mut sections = Vec::new();
        for section in &declaration.sections {
            let (phase, input) = match &section.kind {
                SectionKind::Phase(variant) => (
                    variant_ident(variant).into_token_stream(),
                    &declaration.input,
                ),
                SectionKind::Transition(keyword, pattern) => {
                    let is_entering = keyword == "entering";
                    let label = format!("{keyword}({})", pattern.text());
                    let transition =
                        pattern.call(private, "state_transition", &quote!(#is_entering, #label));
                    (
                        quote!(Transition(&const { #transition })),
                        &declaration.input,
                    )
                }
                SectionKind::Group(name, input) => {
                    let name = name.unraw().to_string();
                    (quote!(Group(#name)), &**input)
                }
            };
            self.around = cfgs(&section.attrs);
            let items = self.entries(&section.entries);
            let cfgs = cfgs(&section.attrs);
            sections.push(quote!(#(#cfgs)* (#private::Phase::#phase, #items)));
            // A mistake may have cost the declaration its input.
            if !declaration.broken {
                self.check_input(input, &cfgs);
            }
        }
        if declaration.broken {
            let item =
                quote!(#private::Item { node: #private::Node::Broken, site: 0, modifiers: &[] });
            sections.push(quote!((#private::Phase::Group(""), &[#item])));
        }
        let name = declaration.name.unraw().to_string();
        let author = match which {
            Macro::Solver => quote!(Solver),
            Macro::Schedule if declaration.bare => quote!(List),
            Macro::Schedule => quote!(Phases),
        };
        quote!(#private::Layout {
            name: #name,
            author: #private::LayoutKind::#author,
            needs: &[#(#needs),*],
            provides: &[#(#provides),*],
            stores: &[#(#stores),*],
            sections: &[#(#sections),*],
        })
    }

    /// An expression for what the type at this position in `stores` is. The type is named once.
    fn stored(&mut self, stored: &Need, index: usize) -> TokenStream {
        let (private, cfgs, ty) = (self.private, cfgs(&stored.attrs), &stored.ty);
        let (alias, kinds) = (
            format_ident!("__EcsStored{index}"),
            format_ident!("__ECS_STORED{index}"),
        );
        let name = crate::text::text(ty.to_token_stream());
        let check = spans::call_at(
            ends(ty),
            &quote!(#private::StoresCheck),
            "listed",
            &quote!(&#kinds, #name),
        );
        self.checks.extend(quote! {
            #(#cfgs)* type #alias = #private::Stored<#ty>;
            #(#cfgs)* const #kinds: [::core::option::Option<&#private::Data>; 4] = {
                use #private::NotStored as _;
                let _ = #private::Stored::<()>::EVENT;
                [#alias::COMPONENT, #alias::RESOURCE, #alias::EVENT, #alias::TUPLE]
            };
            #(#cfgs)* const _: () = #check;
        });
        quote!(#(#cfgs)* #kinds)
    }

    /// The check is in a function, where the input's lifetimes are its caller's. In a constant they
    /// would be `'static`, and a system could keep the borrow.
    fn check_input(&mut self, input: &Input, cfgs: &[&Attribute]) {
        let (name, parameter, lend) = (Input::name(), input.parameter(), input.lend(self.private));
        // The borrow checker takes more than linear time on one long function.
        for fits in std::mem::take(&mut self.fits).chunks(64) {
            self.checks.extend(quote! {
                #(#cfgs)*
                const _: () = {
                    fn __ecs_check(#parameter) {
                        let #name = &#lend;
                        #(#fits)*
                    }
                };
            });
        }
    }

    fn site(&mut self, ends: (Span, Span)) -> Literal {
        self.sites.push(ends);
        Literal::usize_unsuffixed(self.sites.len() - 1)
    }

    fn entries(&mut self, entries: &'a [Entry]) -> TokenStream {
        let items: Vec<_> = entries.iter().map(|entry| self.entry(entry)).collect();
        quote!(&[#(#items),*])
    }

    fn entry(&mut self, entry: &'a Entry) -> TokenStream {
        let (private, cfgs, depth) = (self.private, cfgs(&entry.attrs), self.around.len());
        self.around.extend(&cfgs);
        let site = self.site(entry.site);
        let node = match &entry.kind {
            EntryKind::Named(path) => self.node(path),
            EntryKind::Filled(path, fillings) => {
                let node = self.node(path);
                let fillings: Vec<_> = fillings.iter().map(|it| self.filling(it)).collect();
                let key =
                    quote!(#private::place_key(::core::module_path!(), #private::site!(), #site));
                quote!(#private::Node::Filled(&#node, #key, &[#(#fillings),*]))
            }
            EntryKind::Slot(name) => {
                let name = name.unraw().to_string();
                quote!(#private::Node::Block(#private::Block::Slot(#name), &[]))
            }
            EntryKind::Block(head, entries) => self.block(head, entries, &site),
        };
        self.around.truncate(depth);
        let modifiers = entry.modifiers.iter().map(|modifier| match modifier {
            Modifier::Flag(variant) => variant_ident(variant).into_token_stream(),
            Modifier::Order {
                variant,
                target,
                optional,
            } => {
                let variant = variant_ident(variant);
                let ty = quote!(<#target as #private::Entry>::TYPE);
                quote!(#variant(#private::Target { ty: #ty, optional: #optional }))
            }
        });
        quote! {
            #(#cfgs)*
            #private::Item { node: #node, site: #site, modifiers: &[#(#private::Modifier::#modifiers),*] }
        }
    }

    /// An expression for the `Node` of the system or schedule at the latest site.
    fn node(&mut self, path: &TypePath) -> TokenStream {
        let (around, alias) = (
            &self.around,
            format_ident!("__EcsEntry{}", self.sites.len()),
        );
        let ty = if has_no_arguments(path) {
            self.checks.extend(quote!(#(#around)* type #alias = #path;));
            alias.into_token_stream()
        } else {
            // Without the parentheses, a function's name would give a second error as a constant.
            quote!((#path))
        };
        self.probe(&ty, &quote!(fits), ends(path));
        quote!(__EcsListed::<#ty>::NODE)
    }

    fn probe(&mut self, ty: &TokenStream, check: &TokenStream, ends: (Span, Span)) {
        let (around, site) = (
            &self.around,
            Literal::usize_unsuffixed(self.sites.len() - 1),
        );
        self.parts
            .push(quote!(#(#around)* (__EcsListed::<#ty>::PART, #site)));
        let check = call_at(ends, ty, check, &Input::name().into_token_stream());
        self.fits.push(quote!(#(#around)* #check;));
    }

    fn filling(&mut self, filling: &'a Filling) -> TokenStream {
        let (private, cfgs, depth) = (self.private, cfgs(&filling.attrs), self.around.len());
        let (name, site) = (
            filling.slot.unraw().to_string(),
            self.site(ends(&filling.slot)),
        );
        self.around.extend(&cfgs);
        let items = self.entries(&filling.entries);
        self.around.truncate(depth);
        quote!(#(#cfgs)* #private::Filling { name: #name, site: #site, items: #items })
    }

    /// An expression for the `Node` of a block whose entries run if `condition` passes `test`.
    fn guard(&mut self, test: &str, condition: &Condition, entries: &'a [Entry]) -> TokenStream {
        let (private, mut items) = (self.private, Vec::new());
        let is_negated = test == "When" && condition.is_lone("!");
        let test = variant_ident(if is_negated { "WhenNot" } else { test });
        let head = if is_negated || condition.is_lone("") {
            let node = self.node(&condition.operands[0]);
            quote!(Guard(#private::Test::#test, &#node))
        } else {
            for operand in &condition.operands {
                let (site, node) = (self.site(ends(operand)), self.node(operand));
                let node = quote!(#private::Node::Operand(&#node));
                items.push(quote!(#private::Item { node: #node, site: #site, modifiers: &[] }));
            }
            let (
                answer,
                Condition {
                    text, test: holds, ..
                },
            ) = (Condition::answer(), condition);
            let formula =
                quote!(#private::Formula { text: &[#(#text),*], holds: |#answer| #holds });
            quote!(Combined(#private::Test::#test, &#formula))
        };
        items.extend(entries.iter().map(|entry| self.entry(entry)));
        quote!(#private::Node::Block(#private::Block::#head, &[#(#items),*]))
    }

    /// An expression for the `Node` of the block at `site`.
    fn block(&mut self, head: &Head, entries: &'a [Entry], site: &Literal) -> TokenStream {
        let private = self.private;
        let head = match head {
            Head::List => quote!(List),
            Head::Parallel => quote!(Parallel),
            Head::Guard(test, condition) => return self.guard(test, condition, entries),
            Head::RepeatWhile(condition, max) => {
                let guard = self.guard("While", condition, entries);
                return quote! {
                    #private::Node::Block(
                        #private::Block::RepeatWhile(#private::integer(#max) as ::core::primitive::i128),
                        &[#private::Item { node: #guard, site: #site, modifiers: &[] }],
                    )
                };
            }
            // The condition goes by the text of its pattern, so equal ones in one call are one condition.
            Head::During(pattern) => {
                let functions = pattern.call(private, "state_condition", &quote!());
                let text = pattern.text();
                quote! {
                    Guard(#private::Test::During, &#private::Node::System(&#private::SystemDesc {
                        ty: &#private::plain_type::<()>(::core::module_path!(), #text, #private::site!()),
                        kind: #private::SystemKind::Test,
                        functions: #functions,
                        ..*#private::SystemDesc::NOBODY
                    }))
                }
            }
            Head::Loop(variant, times) => {
                let (variant, times) = (variant_ident(variant), self.times(times));
                quote!(#variant(#times))
            }
            Head::Fixed { hz, max_steps } => {
                let max_steps = match max_steps {
                    Some(steps) => {
                        quote!(Some(#private::integer(#steps) as ::core::primitive::i128))
                    }
                    None => quote!(None),
                };
                quote!(Fixed((#hz) as ::core::primitive::f64, ::core::option::Option::#max_steps))
            }
        };
        let items = self.entries(entries);
        quote!(#private::Node::Block(#private::Block::#head, #items))
    }

    fn times(&mut self, times: &Times) -> TokenStream {
        let private = self.private;
        match times {
            Times::Constant(count) => {
                quote!(#private::Times::Constant(#private::integer(#count) as ::core::primitive::i128))
            }
            Times::Condition(condition) => {
                let node = self.node(condition);
                quote!(#private::Times::Condition(&#node))
            }
            // An import brings a type only if the name has one, as a condition does. Otherwise the
            // type of the block around it shows through.
            Times::Either(path) => {
                let (around, ends) = (&self.around, ends(path));
                let alias = format_ident!("__EcsCount{}", self.sites.len());
                let shown = Ident::new(&alias.to_string(), after(ends.1));
                self.imports
                    .extend(quote_spanned!(ends.1=> #(#around)* use #path as #shown;));
                self.fallbacks.extend(quote! {
                    type #alias = #private::Constant;
                    const #alias: () = ();
                });
                self.probe(&quote!(#alias), &quote!(count_fits), ends);
                let times = Ident::new("times", before(ends.1));
                let call = quote_spanned!(ends.1=> ());
                quote!(#private::count::<#alias, _>(#alias).#times #call)
            }
        }
    }
}

/// A call of `Listed::<ty>::function::<>`. The call, its path and its argument all reach from `first`
/// to `last`, so whichever rustc blames is the user's entry. Only punctuation has those spans, since an
/// editor would take a name that had them for the entry.
fn call_at(
    (first, last): (Span, Span),
    ty: &TokenStream,
    function: &TokenStream,
    argument: &TokenStream,
) -> TokenStream {
    let (open, tuple) = (
        quote_spanned!(first=> <),
        quote_spanned!(first=> (#argument,)),
    );
    let call = quote_spanned!(last=> >(#tuple.0));
    quote!(#open __EcsListed<#ty>>::#function::< #call)
}

fn variant_ident(variant: &str) -> Ident {
    Ident::new(variant, Span::call_site())
}

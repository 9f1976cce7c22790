//! Turns entries into the constant that the planner reads, and the checks that types must pass.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, Path};

use super::input::Input;
use super::syntax::{
    Declaration, Entry, EntryKind, Head, Macro, Modifier, SectionKind, Times, cfgs,
};
use crate::options::ends;

/// The parts of an expansion that come from a declaration's entries.
pub(super) struct Layout<'a> {
    krate: &'a Path,
    private: &'a TokenStream,
    /// Where errors can be shown. The planner names one by its position.
    sites: Vec<(Span, Span)>,
    /// The `cfg`s of all that is around the current entry.
    around: Vec<&'a Attribute>,
    /// Whether each entry can be sent to another thread.
    sendable: Vec<TokenStream>,
    /// The statements that check the current section's entries against its input.
    fits: Vec<TokenStream>,
    checks: TokenStream,
    /// For each count that may be a constant or a condition: an import, and what it shadows.
    imports: TokenStream,
    fallbacks: TokenStream,
}

impl<'a> Layout<'a> {
    /// An anonymous constant that holds `items`, which may use `__ECS_LAYOUT`, `__ECS_DRAFT` and
    /// `__ECS_SEND`. It fails to compile if the declaration has a mistake.
    pub(super) fn around(
        which: Macro,
        krate: &'a Path,
        private: &'a TokenStream,
        declaration: &'a Declaration,
        items: &TokenStream,
    ) -> TokenStream {
        let mut layout = Self {
            krate,
            private,
            sites: vec![ends(&declaration.name)],
            around: Vec::new(),
            sendable: Vec::new(),
            fits: Vec::new(),
            checks: TokenStream::new(),
            imports: TokenStream::new(),
            fallbacks: TokenStream::new(),
        };
        let value = layout.declaration(which, declaration);
        let Self {
            sites,
            sendable,
            checks,
            imports,
            fallbacks,
            ..
        } = layout;
        let arms = sites.iter().zip(0u32..).map(|(&(first, last), site)| {
            let (verdict, raise) = (
                Ident::new("__ECS_VERDICT", first),
                quote_spanned!(last=> .raise()),
            );
            quote!(::core::option::Option::Some(#site) => #verdict #raise,)
        });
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
                    const __ECS_DRAFT: &#private::Draft<
                        { __ECS_SIZE.entries },
                        { __ECS_SIZE.claims },
                        { __ECS_SIZE.edges },
                    > = &#private::Draft::new::<{ __ECS_SIZE.constraints }, { __ECS_SIZE.words }>(
                        __ECS_LAYOUT,
                        &__ECS_SIZE,
                    );
                    const __ECS_VERDICT: &#private::Verdict = &__ECS_DRAFT.verdict;
                    const __ECS_SEND: ::core::primitive::bool = #private::all(&[#(#sendable),*]);
                    const _: () = match __ECS_VERDICT.site() {
                        #(#arms)*
                        _ => {}
                    };
                    #checks
                    #items
                }
            };
        }
    }

    fn declaration(&mut self, which: Macro, declaration: &'a Declaration) -> TokenStream {
        let (krate, private) = (self.krate, self.private);
        let needs: Vec<_> = (declaration.needs.iter())
            .map(|need| {
                let (cfgs, ty, site) = (cfgs(&need.attrs), &need.ty, self.site(ends(&need.ty)));
                quote!(#(#cfgs)* (<#ty as #krate::Resource>::DATA, #site))
            })
            .collect();
        let mut sections = Vec::new();
        for section in &declaration.sections {
            let (phase, input) = match &section.kind {
                SectionKind::Phase(variant) => (
                    variant_ident(variant).into_token_stream(),
                    &declaration.input,
                ),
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
            author: #private::Author::#author,
            needs: &[#(#needs),*],
            sections: &[#(#sections),*],
        })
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

    fn site(&mut self, ends: (Span, Span)) -> proc_macro2::Literal {
        self.sites.push(ends);
        proc_macro2::Literal::usize_unsuffixed(self.sites.len() - 1)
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
            EntryKind::Block(head, entries) => {
                let (head, items) = (self.head(head), self.entries(entries));
                quote!(#private::Node::Block(#private::Block::#head, #items))
            }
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

    /// Only the node demands that `ty` is an entry, so a type that is none gives one error.
    fn node(&mut self, ty: &impl ToTokens) -> TokenStream {
        self.probe(ty, ends(ty));
        let private = self.private;
        quote!(<#ty as #private::Entry>::NODE)
    }

    fn probe(&mut self, ty: &impl ToTokens, (first, last): (Span, Span)) {
        // Without the parentheses, a function's name would give a second error as a constant.
        let around = &self.around;
        self.sendable
            .push(quote!(#(#around)* __EcsListed::<(#ty)>::SEND));
        // rustc blames the argument for an input that does not fit, so that has the entry's spans.
        let (input, lent) = (Input::name(), Ident::new("ecs_input", first));
        let (probe, call) = (
            Ident::new("__EcsListed", first),
            quote_spanned!(last=> ::fits(#lent.0)),
        );
        self.fits
            .push(quote!(#(#around)* { let #lent = (#input,); #probe::<(#ty)> #call; }));
    }

    fn head(&mut self, head: &Head) -> TokenStream {
        let private = self.private;
        match head {
            Head::List => quote!(List),
            Head::Parallel => quote!(Parallel),
            Head::Guard(test, condition) => {
                let (test, node) = (variant_ident(test), self.node(condition));
                quote!(Guard(#private::Test::#test, &#node))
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
        }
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
                let shown = Ident::new(&alias.to_string(), ends.1);
                self.imports
                    .extend(quote_spanned!(ends.1=> #(#around)* use #path as #shown;));
                self.fallbacks.extend(quote! {
                    type #alias = #private::Constant;
                    const #alias: () = ();
                });
                self.probe(&alias, ends);
                let times = Ident::new("times", ends.1);
                quote!(#private::count::<#alias, _>(#alias).#times())
            }
        }
    }
}

fn variant_ident(variant: &str) -> Ident {
    Ident::new(variant, Span::call_site())
}

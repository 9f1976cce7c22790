//! The type that has the name of a system's function, which is what a schedule lists.

use proc_macro2::{Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprLit, GenericParam, Generics, Ident, ItemFn, Lit, Visibility};

use crate::text::text;

pub(super) struct Namesake {
    vis: Visibility,
    /// With the span of the function's, so that an editor renames and finds both as one.
    name: Ident,
    /// What an editor shows for an entry of a schedule: the function's signature and documentation.
    doc: String,
}

impl Namesake {
    pub(super) fn of(function: &ItemFn, is_index: bool) -> Self {
        let noun = if is_index { "index" } else { "system" };
        let mut doc = format!(
            " The {noun} of this function:\n ```rust\n {}\n ```\n",
            text(function.sig.to_token_stream())
        );
        for attribute in function.attrs.iter().filter(|it| it.path().is_ident("doc")) {
            if let Ok(Expr::Lit(ExprLit {
                lit: Lit::Str(line),
                ..
            })) = attribute.meta.require_name_value().map(|it| &it.value)
            {
                doc = doc + "\n" + &line.value();
            }
        }
        Self {
            vis: function.vis.clone(),
            name: function.sig.ident.clone(),
            doc,
        }
    }

    /// The name, for the expansion's own uses of the type.
    pub(super) fn name(&self) -> Ident {
        let mut name = self.name.clone();
        name.set_span(Span::call_site());
        name
    }

    /// It has braces, so that the name stays the function's among values. `repr(C)` exempts it from
    /// `non_camel_case_types`, where an `allow` would clash with a `forbid`. rustdoc shows the function alone.
    pub(super) fn definition(&self, generics: &Generics) -> TokenStream {
        let Self { vis, name, doc } = self;
        let types: Vec<_> = generics.type_params().map(|it| &it.ident).collect();
        let field = (!types.is_empty())
            .then(|| quote!(arguments: ::core::marker::PhantomData<fn(#(&#types),*)>));
        let parameters = generics.params.iter().map(|parameter| match parameter {
            GenericParam::Type(syn::TypeParam { ident, .. }) => {
                quote!(#ident: ?::core::marker::Sized)
            }
            other => other.to_token_stream(),
        });
        quote! {
            #[cfg_attr(doc, doc(hidden))]
            #[cfg_attr(not(doc), doc = #doc)]
            #[repr(C)]
            #vis struct #name<#(#parameters),*> { #field }
        }
    }
}

/// The error for a function that uses a module of its own name, which the type would clash with.
///
/// It is a glob import that fails. Only after that does rustc keep quiet about each schedule that finds
/// the module in place of the system.
pub(super) fn clash_with_module(function: &ItemFn) -> Option<TokenStream> {
    let name = &function.sig.ident;
    let mut uses = Uses::default();
    uses.scan(function.to_token_stream(), &name.to_string());
    (uses.starts_a_path && !uses.may_be_local).then(|| {
        quote_spanned! {name.span()=>
            use #name::ECS13_a_system_is_also_a_type_so_rename_the_system_or_the_module::*;
        }
    })
}

#[derive(Default)]
struct Uses {
    starts_a_path: bool,
    /// The body declares or imports something that may have the name.
    may_be_local: bool,
}

impl Uses {
    fn scan(&mut self, tokens: TokenStream, name: &str) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let punct = |index: usize| match tokens.get(index) {
            Some(TokenTree::Punct(it)) => Some((it.as_char(), it.spacing())),
            _ => None,
        };
        let is_separator = |index: usize| punct(index) == Some((':', Spacing::Joint));
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.scan(group.stream(), name),
                TokenTree::Ident(word) => match word.to_string().as_str() {
                    "use" | "mod" | "struct" | "enum" | "type" => self.may_be_local = true,
                    word if word == name => {
                        let is_first = index < 2 || !is_separator(index - 2);
                        let goes_on = is_separator(index + 1)
                            && matches!(tokens.get(index + 3), Some(TokenTree::Ident(_)));
                        self.starts_a_path |= is_first && goes_on;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_is_documented_by_the_signature_and_the_docs_of_its_function() {
        let signature = "fn f<'a, T: a::B + ?Sized>(mut q: Query<(&'a mut T, Has<[u8; 2]>)>, \
            c: &mut (dyn C + 'a)) -> Result<(), E> where T: Send";
        let function = syn::parse_str(&format!("/// Does it.\n{signature} {{}}")).unwrap();
        let expected =
            format!(" The system of this function:\n ```rust\n {signature}\n ```\n\n Does it.");
        assert_eq!(Namesake::of(&function, false).doc, expected);
    }

    #[test]
    fn only_a_path_that_starts_with_the_name_of_the_function_is_a_clash() {
        let clashes = |source| clash_with_module(&syn::parse_str(source).unwrap()).is_some();
        assert!(clashes("fn a() { g(a::B) }"));
        assert!(clashes("fn a(b: &a::B) {}"));
        assert!(!clashes("fn a() { crate::a::b() }"));
        assert!(!clashes("fn a<T>(a: A) { a::<T>(S { a: b }) }"));
        assert!(!clashes("fn a() { use b::a; a::c() }"));
    }
}

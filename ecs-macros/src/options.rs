//! The options in a macro's parentheses.
//!
//! A bad option is noted and passed over, so that the item still expands and causes no further errors.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, Ident, Meta, Path, Token, parenthesized, token};

use crate::spans::before;

/// How an option is written, with an example of its argument.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// `name`.
    Flag,
    /// `name(a, b)`.
    List(&'static str),
    /// `name = expression`.
    Value(&'static str),
}

/// The options that one macro takes, beside `crate`.
pub(crate) type Known = [(&'static str, Form)];

/// The options that were given, each known and in its form.
pub(crate) struct Options {
    given: Vec<(Ident, TokenStream)>,
    krate: Option<Path>,
    errors: Vec<Error>,
}

impl Options {
    pub(crate) fn parse(name: &str, known: &Known, tokens: TokenStream) -> Self {
        let mut options = Self {
            given: Vec::new(),
            krate: None,
            errors: Vec::new(),
        };
        options.add(name, known, tokens);
        options
    }

    /// Adds the options of a further attribute.
    pub(crate) fn add(&mut self, name: &str, known: &Known, tokens: TokenStream) {
        let all = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if let Err(error) = self.parse_one(name, known, input) {
                    self.errors.push(error);
                    while !input.is_empty() && !input.peek(Token![,]) {
                        input.parse::<TokenTree>()?;
                    }
                }
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        if let Err(error) = all.parse2(tokens) {
            self.errors.push(error);
        }
    }

    /// Adds the options of `#[name]` or `#[name(..)]`.
    pub(crate) fn add_attribute(&mut self, name: &str, known: &Known, attribute: &Attribute) {
        match &attribute.meta {
            Meta::Path(_) => {}
            Meta::List(list) => self.add(name, known, list.tokens.clone()),
            Meta::NameValue(_) => self.refuse(
                attribute,
                format!("options go in parentheses: `#[{name}(..)]`"),
            ),
        }
    }

    fn parse_one(&mut self, of: &str, known: &Known, input: ParseStream<'_>) -> syn::Result<()> {
        let name = input
            .call(Ident::parse_any)
            .map_err(|error| mistake(error.span(), "expected the name of an option"))?;
        if name == "crate" {
            input
                .parse::<Token![=]>()
                .map_err(|_| mistake(name.span(), "write `crate = path`"))?;
            self.krate = Some(input.parse()?);
            return Ok(());
        }
        let Some((_, form)) = known.iter().find(|(known, _)| name == known) else {
            return Err(mistake(name.span(), unknown(of, &name.to_string(), known)));
        };
        let argument = match form {
            Form::Flag if input.is_empty() || input.peek(Token![,]) => TokenStream::new(),
            Form::Flag => return Err(mistake(name.span(), format!("`{name}` takes no argument"))),
            Form::List(_) if input.peek(token::Paren) => {
                let content;
                parenthesized!(content in input);
                content.parse()?
            }
            Form::List(example) => {
                return Err(mistake(name.span(), format!("write `{name}({example})`")));
            }
            Form::Value(_) if input.parse::<Option<Token![=]>>()?.is_some() => {
                input.parse::<Expr>()?.into_token_stream()
            }
            Form::Value(example) => {
                return Err(mistake(name.span(), format!("write `{name} = {example}`")));
            }
        };
        if matches!(form, Form::Value(_)) && self.find(&name.to_string()).is_some() {
            return Err(mistake(
                name.span(),
                format!("`{name}` is given twice: keep one"),
            ));
        }
        self.given.push((name, argument));
        Ok(())
    }

    /// The name of an option where it was written, if it was.
    pub(crate) fn find(&self, name: &str) -> Option<&Ident> {
        self.given
            .iter()
            .map(|(given, _)| given)
            .find(|given| *given == name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub(crate) fn value(&self, name: &str) -> Option<&TokenStream> {
        self.given
            .iter()
            .find(|(given, _)| given == name)
            .map(|(_, value)| value)
    }

    /// The arguments of each time that a list was given.
    pub(crate) fn lists<T: Parse>(&mut self, name: &str) -> Vec<Vec<T>> {
        let lists = self.given.iter().filter(|(given, _)| given == name);
        let parsed = lists
            .map(|(_, tokens)| Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens.clone()));
        parsed
            .filter_map(|list| list.map_err(|error| self.errors.push(error)).ok())
            .map(Vec::from_iter)
            .collect()
    }

    /// The arguments of a list, however many times it was given.
    pub(crate) fn list<T: Parse>(&mut self, name: &str) -> Vec<T> {
        self.lists(name).into_iter().flatten().collect()
    }

    /// Notes a mistake that does not stop the expansion.
    pub(crate) fn refuse(&mut self, tokens: impl ToTokens, message: impl std::fmt::Display) {
        self.errors.push(mistake_in(tokens, message));
    }

    pub(crate) fn note(&mut self, error: Error) {
        self.errors.push(error);
    }

    /// Fails with the first mistake.
    pub(crate) fn into_result(self) -> syn::Result<()> {
        self.errors.into_iter().next().map_or(Ok(()), Err)
    }

    /// The path of `ecs`.
    pub(crate) fn krate(&self) -> TokenStream {
        self.krate
            .as_ref()
            .map_or_else(|| quote!(::ecs), ToTokens::to_token_stream)
    }

    pub(crate) fn has_default_crate(&self) -> bool {
        self.krate.is_none()
    }

    /// The path of the module that has all that expansions name.
    pub(crate) fn private(&self) -> TokenStream {
        let krate = self.krate();
        quote!(#krate::__private)
    }

    pub(crate) fn errors(&self) -> TokenStream {
        self.errors.iter().map(Error::to_compile_error).collect()
    }
}

pub(crate) fn mistake(span: Span, message: impl std::fmt::Display) -> Error {
    Error::new(span, format!("[ECS13] {message}"))
}

pub(crate) fn mistake_in(tokens: impl ToTokens, message: impl std::fmt::Display) -> Error {
    Error::new_spanned(tokens, format!("[ECS13] {message}"))
}

/// Whether `attribute` is `#[name]`, by any path.
pub(crate) fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute
        .path()
        .segments
        .last()
        .is_some_and(|segment| segment.ident == name)
}

fn unknown(of: &str, name: &str, known: &Known) -> String {
    let names = known.iter().map(|(known, _)| *known).chain(["crate"]);
    let nearest = names
        .clone()
        .min_by_key(|known| strsim::osa_distance(known, name));
    match nearest.filter(|known| strsim::osa_distance(known, name) <= name.len().div_ceil(3)) {
        Some(nearest) => format!("`#[{of}]` has no option `{name}`. Did you mean `{nearest}`?"),
        None => format!(
            "`#[{of}]` has no option `{name}`. Its options are `{}`.",
            names.collect::<Vec<_>>().join("`, `")
        ),
    }
}

/// The first and the last token of `tokens`. A span from one to the other underlines them all.
pub(crate) fn ends(tokens: &impl ToTokens) -> (Span, Span) {
    let mut spans = tokens
        .to_token_stream()
        .into_iter()
        .map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// `path`, placed so that an error about what follows it points at the user's tokens alone.
pub(crate) fn respan(path: &TokenStream, span: Span) -> TokenStream {
    let tokens = path.clone().into_iter().map(|mut token| {
        let is_name = matches!(token, TokenTree::Ident(_));
        token.set_span((token.span()).located_at(if is_name { before(span) } else { span }));
        token
    });
    tokens.collect()
}

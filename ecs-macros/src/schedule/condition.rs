//! The argument of `when` and its kin: conditions, joined by `&&`, `||` and `!`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Error, Ident, Result, Token, TypePath, parenthesized, token};

pub(super) struct Condition {
    /// From left to right.
    pub(super) operands: Vec<TypePath>,
    /// The text before each operand, and after the last.
    pub(super) text: Vec<String>,
    /// The expression, with a call of [`Self::answer`] for each operand.
    pub(super) test: TokenStream,
}

const EXPECTED: &str = "expected the name of a `#[condition]` function; conditions combine with `&&`, `||`, `!` and brackets";

impl Condition {
    /// The name of the function that gives the answer of an operand.
    pub(super) fn answer() -> Ident {
        Ident::new("__answer", Span::mixed_site())
    }

    /// Parses up to a comma, or to the end of `stream`.
    pub(super) fn parse(stream: ParseStream<'_>) -> Result<Self> {
        let mut condition = Self {
            operands: Vec::new(),
            text: vec![String::new()],
            test: TokenStream::new(),
        };
        condition.test = condition.expression(stream)?;
        Ok(condition)
    }

    /// Whether it is one condition with just `prefix` before it.
    pub(super) fn is_lone(&self, prefix: &str) -> bool {
        self.text == [prefix, ""]
    }

    fn write(&mut self, text: &str) {
        self.text
            .last_mut()
            .expect("it starts with one")
            .push_str(text);
    }

    /// Rust gives the operators their precedence, so this only checks and copies them.
    fn expression(&mut self, stream: ParseStream<'_>) -> Result<TokenStream> {
        let mut test = TokenStream::new();
        loop {
            while stream.parse::<Option<Token![!]>>()?.is_some() {
                self.write("!");
                test.extend(quote!(!));
            }
            test.extend(self.operand(stream)?);
            let (operator, text) = if stream.parse::<Option<Token![&&]>>()?.is_some() {
                (quote!(&&), " && ")
            } else if stream.parse::<Option<Token![||]>>()?.is_some() {
                (quote!(||), " || ")
            } else if stream.is_empty() || stream.peek(Token![,]) {
                return Ok(test);
            } else {
                return Err(stream.error(EXPECTED));
            };
            self.write(text);
            test.extend(operator);
        }
    }

    fn operand(&mut self, stream: ParseStream<'_>) -> Result<TokenStream> {
        if stream.peek(token::Paren) {
            let content;
            parenthesized!(content in stream);
            self.write("(");
            let inner = self.expression(&content)?;
            self.write(")");
            return match content.is_empty() {
                true => Ok(quote!((#inner))),
                false => Err(content.error(EXPECTED)),
            };
        }
        let (answer, position) = (Self::answer(), self.operands.len());
        let operand = stream
            .parse()
            .map_err(|error| Error::new(error.span(), EXPECTED))?;
        refuse_state(&operand, stream)?;
        self.operands.push(operand);
        self.text.push(String::new());
        Ok(quote!(#answer(#position)))
    }
}

/// A condition is a function, so neither `Screen::Play` nor `in_state(..)` can be one.
fn refuse_state(operand: &TypePath, rest: ParseStream<'_>) -> Result<()> {
    let names = operand
        .path
        .segments
        .iter()
        .rev()
        .map(|it| it.ident.to_string());
    let is_variant = names
        .take(2)
        .filter(|it| it.starts_with(char::is_uppercase))
        .count()
        == 2;
    if is_variant || operand.path.is_ident("in_state") && rest.peek(token::Paren) {
        let message = "this takes a `#[condition]`, and not a state: write `during(Screen::Play) { .. }` to run \
                       while in one, or the phase `entering(Screen::Play) { .. }` or `leaving(..)` to run on a change";
        return Err(Error::new_spanned(operand, message));
    }
    Ok(())
}

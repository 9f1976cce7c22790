//! Tokens as text for people.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A signature, a type or a pattern, spaced as people write it.
pub(crate) fn text(tokens: TokenStream) -> String {
    let mut text = String::new();
    for token in tokens {
        let next = match &token {
            TokenTree::Group(group) => {
                let inner = self::text(group.stream());
                let inner = inner.trim_end();
                match group.delimiter() {
                    Delimiter::Parenthesis => format!("({inner})"),
                    Delimiter::Bracket => format!("[{inner}]"),
                    Delimiter::Brace => format!("{{ {inner} }}"),
                    Delimiter::None => inner.to_owned(),
                }
            }
            TokenTree::Punct(punct) => match (punct.as_char(), punct.spacing()) {
                (':', Spacing::Alone) if !text.ends_with(':') => ": ".into(),
                (sign @ (',' | ';'), _) => format!("{sign} "),
                (sign @ ('+' | '=' | '|'), _) => format!(" {sign} "),
                ('-', Spacing::Joint) => " -".into(),
                ('>', _) if text.ends_with('-') => "> ".into(),
                (sign, _) => sign.into(),
            },
            word => word.to_string(),
        };
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let ends_a_word = text.ends_with(|it| is_word(it) || ")>".contains(it));
        if ends_a_word && next.starts_with(is_word) || text.ends_with("&mut") {
            text.push(' ');
        }
        text += &next;
    }
    text
}

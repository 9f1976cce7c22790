//! Parses lists of entries.

use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, Ident, Result, Token, TypePath, braced, parenthesized, token};

use super::condition::Condition;
use super::parse::{PHASES, TRANSITIONS, advice_on_phase};
use super::syntax::{Entry, EntryKind, Filling, Head, Modifier, Times};
use crate::options::ends;

/// Parses `{ a, b }`.
pub(super) fn braces(stream: ParseStream<'_>) -> Result<Vec<Entry>> {
    let content;
    braced!(content in stream);
    list(&content)
}

/// Parses entries up to the end of `stream`. The comma after a closing brace is optional.
pub(super) fn list(stream: ParseStream<'_>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    while !stream.is_empty() {
        let entry = entry(stream)?;
        let closed = matches!(entry.kind, EntryKind::Block(..) | EntryKind::Filled(..))
            && entry.modifiers.is_empty();
        if stream.parse::<Option<Token![,]>>()?.is_none() && !closed && !stream.is_empty() {
            return Err(stream.error("expected `,` between entries"));
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// Parses the attributes that a part of a declaration may have.
pub(super) fn attributes(stream: ParseStream<'_>) -> Result<Vec<Attribute>> {
    let attrs = stream.call(Attribute::parse_outer)?;
    match attrs
        .iter()
        .find(|attr| !attr.path().is_ident("cfg") && !attr.path().is_ident("doc"))
    {
        Some(attr) => Err(Error::new_spanned(
            attr,
            "only `#[cfg(..)]` and doc comments are allowed here",
        )),
        None => Ok(attrs),
    }
}

fn entry(stream: ParseStream<'_>) -> Result<Entry> {
    let attrs = attributes(stream)?;
    let first = stream.span();
    let (kind, site) = if stream.peek(token::Brace) {
        (
            EntryKind::Block(Head::List, braces(stream)?),
            (first, first),
        )
    } else if at_slot(stream) {
        let (_, last): (Ident, _) = (stream.parse()?, stream.span());
        (EntryKind::Slot(slot(stream)?), (first, last))
    } else if at_block(stream) {
        let keyword = stream.parse()?;
        let last = if stream.peek(token::Paren) {
            stream.span()
        } else {
            first
        };
        let head = head(&keyword, stream)?;
        if !stream.peek(token::Brace) {
            let message = format!("`{keyword}` holds a list: write `{keyword}(..) {{ a, b }}`");
            return Err(Error::new(first, message));
        }
        (EntryKind::Block(head, braces(stream)?), (first, last))
    } else {
        let path = name(stream, "expected a system, a schedule or a block")?;
        let site = ends(&path);
        match stream.peek(token::Brace) {
            true => (EntryKind::Filled(path, fillings(stream)?), site),
            false => (EntryKind::Named(path), site),
        }
    };
    let mut modifiers = Vec::new();
    while stream.parse::<Option<Token![.]>>()?.is_some() {
        modifier(stream, &mut modifiers)?;
    }
    Ok(Entry {
        attrs,
        kind,
        modifiers,
        site,
    })
}

fn at_slot(stream: ParseStream<'_>) -> bool {
    stream.fork().parse::<Ident>().is_ok_and(|it| it == "slot") && stream.peek2(token::Paren)
}

/// Whether a block starts here, or what can only be a misspelt one.
fn at_block(stream: ParseStream<'_>) -> bool {
    let ahead = stream.fork();
    let Ok(word) = ahead.parse::<Ident>() else {
        return false;
    };
    let is_schedule = word.to_string().starts_with(char::is_uppercase);
    let is_known = word == "parallel" || PHASES.iter().any(|(phase, _)| word == phase);
    ahead.peek(token::Paren)
        || ahead.peek(token::Brace) && (is_known || !is_schedule && !starts_with_filling(&ahead))
}

fn starts_with_filling(stream: ParseStream<'_>) -> bool {
    let first = || -> Result<bool> {
        let content;
        braced!(content in stream);
        attributes(&content)?;
        let is_filling = content.parse::<Ident>()? != "parallel" && content.peek(token::Brace);
        content
            .parse::<proc_macro2::TokenStream>()
            .map(|_| is_filling)
    };
    first().unwrap_or(false)
}

fn slot(stream: ParseStream<'_>) -> Result<Ident> {
    let expected = "a slot has a name and no list: write `slot(name)`";
    let content;
    parenthesized!(content in stream);
    match content.parse() {
        Ok(name) if content.is_empty() && !stream.peek(token::Brace) => Ok(name),
        _ => Err(content.error(expected)),
    }
}

/// Parses `{ slot { a, b } other { c } }`.
fn fillings(stream: ParseStream<'_>) -> Result<Vec<Filling>> {
    let content;
    braced!(content in stream);
    let mut fillings = Vec::new();
    while !content.is_empty() {
        let attrs = attributes(&content)?;
        if !content.peek(Ident) || !content.peek2(token::Brace) {
            return Err(content.error(
                "braces after a schedule fill its slots, as in `Combat { after_damage { a, b } }`; \
                 before a list of its own, write a `,`",
            ));
        }
        let (slot, entries) = (content.parse()?, braces(&content)?);
        fillings.push(Filling {
            attrs,
            slot,
            entries,
        });
        content.parse::<Option<Token![,]>>()?;
    }
    Ok(fillings)
}

fn name(stream: ParseStream<'_>, expected: &str) -> Result<TypePath> {
    stream
        .parse()
        .map_err(|error| Error::new(error.span(), expected))
}

fn head(keyword: &Ident, stream: ParseStream<'_>) -> Result<Head> {
    let refuse = |message: String| Err(Error::new(keyword.span(), message));
    let word = keyword.to_string();
    let arguments: fn(ParseStream<'_>) -> Result<Head> = match word.as_str() {
        "parallel" if stream.peek(token::Brace) => return Ok(Head::Parallel),
        "parallel" => return refuse("`parallel` takes braces: `parallel { a, b }`".into()),
        "when" => |content| Ok(Head::Guard("When", Condition::parse(content)?)),
        "on_enter" => |content| Ok(Head::Guard("OnEnter", Condition::parse(content)?)),
        "on_exit" => |content| Ok(Head::Guard("OnExit", Condition::parse(content)?)),
        "during" => |content| Ok(Head::During(content.parse()?)),
        "repeat_while" => repeat_while,
        "repeat" => |content| Ok(Head::Loop("Repeat", times(content)?)),
        "substeps" => |content| Ok(Head::Loop("Substeps", times(content)?)),
        "fixed" => fixed,
        _ if PHASES.iter().any(|(phase, _)| word == *phase) || TRANSITIONS.contains(&&*word) => {
            return refuse(format!(
                "`{word}` is a phase, and cannot be in a list: put the phases side by side, \
                 with every entry inside one"
            ));
        }
        _ if let Some(advice) = advice_on_phase(keyword) => return refuse(advice),
        _ if stream.peek(token::Paren) && !stream.peek2(token::Brace) => {
            return refuse(format!("an entry is a name, not a call: write `{word}`"));
        }
        _ => {
            return refuse(format!(
                "`{word}` is no block: expected `parallel`, `when`, `during`, `on_enter`, `on_exit`, \
                 `repeat`, `repeat_while`, `substeps` or `fixed`, or a `,` after `{word}`"
            ));
        }
    };
    if !stream.peek(token::Paren) {
        return refuse(format!(
            "`{word}` needs an argument: `{word}(..) {{ a, b }}`"
        ));
    }
    let content;
    parenthesized!(content in stream);
    let head = arguments(&content)?;
    content.parse::<Option<Token![,]>>()?;
    if content.is_empty() {
        Ok(head)
    } else {
        Err(content.error("expected `)`"))
    }
}

fn repeat_while(content: ParseStream<'_>) -> Result<Head> {
    let condition = Condition::parse(content)?;
    content.parse::<Option<Token![,]>>()?;
    let span = content.span();
    if !content.parse::<Ident>().is_ok_and(|it| it == "max") || !content.peek(Token![=]) {
        let message = "`repeat_while` needs a limit on its rounds: `repeat_while(c, max = 10)`";
        return Err(Error::new(span, message));
    }
    content.parse::<Token![=]>()?;
    Ok(Head::RepeatWhile(condition, content.parse()?))
}

fn times(content: ParseStream<'_>) -> Result<Times> {
    let ahead = content.fork();
    if ahead.parse::<TypePath>().is_err() || !(ahead.is_empty() || ahead.peek(Token![,])) {
        return Ok(Times::Constant(content.parse()?));
    }
    let path: TypePath = content.fork().parse()?;
    let mut segments = path.path.segments.iter().rev();
    if segments
        .next()
        .is_some_and(|last| !last.arguments.is_none())
    {
        return Ok(Times::Condition(content.parse()?));
    }
    // An associated constant cannot be imported, as `Either` would do. Its owner is a type.
    let is_type = |name: String| name.starts_with(char::is_uppercase) || is_integer(&name);
    if path.qself.is_some()
        || segments.any(|owner| !owner.arguments.is_none() || is_type(owner.ident.to_string()))
    {
        return Ok(Times::Constant(content.parse()?));
    }
    Ok(Times::Either(content.parse()?))
}

fn is_integer(name: &str) -> bool {
    matches!(
        name.strip_prefix(['i', 'u']),
        Some("8" | "16" | "32" | "64" | "128" | "size")
    )
}

fn fixed(content: ParseStream<'_>) -> Result<Head> {
    let hz: Box<Expr> = content.parse()?;
    if let Expr::Assign(_) = *hz {
        return Err(Error::new_spanned(
            hz,
            "the rate comes first, with no name: `fixed(60)`",
        ));
    }
    let mut max_steps = None;
    if content.parse::<Option<Token![,]>>()?.is_some() && !content.is_empty() {
        let span = content.span();
        if !content
            .parse::<Ident>()
            .is_ok_and(|option| option == "max_steps")
        {
            return Err(Error::new(
                span,
                "the only option of `fixed` is `max_steps = n`",
            ));
        }
        content.parse::<Token![=]>()?;
        max_steps = Some(content.parse()?);
    }
    Ok(Head::Fixed { hz, max_steps })
}

fn modifier(stream: ParseStream<'_>, modifiers: &mut Vec<Modifier>) -> Result<()> {
    let expected = "expected `after(x)`, `before(x)`, `disabled()`, `again()` or `deferred()`";
    let span = stream.span();
    let word = stream
        .parse::<Ident>()
        .map(|word| word.to_string())
        .unwrap_or_default();
    let (variant, has_targets) = match word.as_str() {
        "after" => ("After", true),
        "before" => ("Before", true),
        "disabled" => ("Disabled", false),
        "again" => ("Again", false),
        "deferred" => ("Deferred", false),
        "run_if" => {
            let message = "a condition goes around its entries: write `when(condition) { a }`, or for a \
                           state `during(Screen::Play) { a }`";
            return Err(Error::new(span, message));
        }
        _ => return Err(Error::new(span, expected)),
    };
    if !stream.peek(token::Paren) {
        return Err(Error::new(span, expected));
    }
    let content;
    parenthesized!(content in stream);
    if content.is_empty() == has_targets {
        return Err(Error::new(span, expected));
    }
    if !has_targets {
        modifiers.push(Modifier::Flag(variant));
    }
    while !content.is_empty() {
        let optional = content.parse::<Option<Token![?]>>()?.is_some();
        let target = name(&content, "expected the name of a system or a schedule")?;
        modifiers.push(Modifier::Order {
            variant,
            target,
            optional,
        });
        if !content.is_empty() {
            content.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

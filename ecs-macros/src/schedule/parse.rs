//! Parses a macro call down to its sections, and carries on after a mistake.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Ident, LitStr, Meta, Path, Result, Token, Type};
use syn::{braced, parenthesized, parse_quote, token};

use super::entries::{self, attributes};
use super::input::Input;
use super::syntax::{Call, Declaration, Macro, Need, Section, SectionKind, cfgs};
use crate::lifetimes::unwrapped;

/// Each phase's keyword, and its variant of `Phase`.
pub(super) const PHASES: [(&str, &str); 4] = [
    ("on_start", "OnStart"),
    ("on_scheduling", "OnScheduling"),
    ("jobs", "Jobs"),
    ("on_jobs_complete", "OnJobsComplete"),
];

/// The phases that run when a state changes.
pub(super) const TRANSITIONS: [&str; 2] = ["entering", "leaving"];

/// What to write for a phase that has its name from Bevy.
pub(super) fn advice_on_phase(word: &Ident) -> Option<String> {
    let phase = match word.to_string().as_str() {
        "Startup" => "on_start",
        "Update" => "jobs",
        "OnEnter" => "entering(..)",
        "OnExit" => "leaving(..)",
        _ => return None,
    };
    Some(format!(
        "there is no `{word}`: write the phase `{phase} {{ .. }}`"
    ))
}

pub(super) fn call(which: Macro, tokens: TokenStream) -> Call {
    let mut call = Call {
        krate: parse_quote!(::ecs),
        declarations: Vec::new(),
        error: None,
    };
    let parser = |stream: ParseStream<'_>| {
        while call.declarations.is_empty() || !stream.is_empty() {
            call.declaration(which, stream)?;
        }
        Ok(())
    };
    if let Err(error) = parser.parse2(tokens) {
        call.error.get_or_insert(error);
    }
    call
}

impl Call {
    fn declaration(&mut self, which: Macro, stream: ParseStream<'_>) -> Result<()> {
        let mut attrs = Vec::new();
        loop {
            for attr in stream.call(Attribute::parse_outer)? {
                match &attr.meta {
                    Meta::List(list) if list.path.is_ident("ecs") => {
                        list.parse_args_with(|option: ParseStream<'_>| self.crate_option(option))?;
                    }
                    _ => attrs.push(attr),
                }
            }
            if !at_crate_option(stream) {
                break;
            }
            self.crate_option(stream)?;
            if stream.is_empty() && !self.declarations.is_empty() {
                return Ok(());
            }
        }
        let vis = stream.parse()?;
        let expected = match which {
            Macro::Solver => "expected a name and braces, as in `pub Game { jobs { a, b } }`",
            Macro::Schedule => "expected a name and braces, as in `pub Physics { a, b }`",
        };
        if let Some(keyword) = stream.parse::<Option<Token![struct]>>()? {
            let message = "write the name without `struct`";
            self.error
                .get_or_insert_with(|| Error::new_spanned(keyword, message));
        }
        let name = stream
            .parse()
            .map_err(|error| Error::new(error.span(), expected))?;
        let mut declaration = Declaration {
            attrs,
            vis,
            name,
            input: Input::default(),
            needs: Vec::new(),
            provides: Vec::new(),
            stores: Vec::new(),
            stores_keyword: None,
            sections: Vec::new(),
            bare: false,
            broken: false,
        };
        let result = self.body(which, stream, &mut declaration);
        if result.is_ok() && self.error.is_none() {
            self.error = check_provides(&declaration).err();
        }
        declaration.broken = result.is_err() || self.error.is_some();
        self.declarations.push(declaration);
        result?;
        separator(stream)
    }

    /// Parses `crate = path`, with or without quotes.
    fn crate_option(&mut self, stream: ParseStream<'_>) -> Result<()> {
        stream.parse::<Token![crate]>()?;
        stream.parse::<Token![=]>()?;
        self.krate = match stream.parse::<Option<LitStr>>()? {
            Some(quoted) => quoted.parse_with(Path::parse_mod_style)?,
            None => stream.call(Path::parse_mod_style)?,
        };
        separator(stream)
    }

    fn body(
        &mut self,
        which: Macro,
        stream: ParseStream<'_>,
        into: &mut Declaration,
    ) -> Result<()> {
        if stream.peek(Token![<]) {
            return Err(
                stream.error("this cannot be generic, since it is planned where it is written")
            );
        }
        into.input = Input::parse(stream)?;
        let content;
        braced!(content in stream);
        if at_crate_option(&content) {
            self.crate_option(&content)?;
        }
        if which == Macro::Schedule && !at_section(&content) {
            into.bare = true;
            let entries = entries::list(&content)?;
            into.sections.push(Section {
                attrs: Vec::new(),
                kind: SectionKind::Phase("Jobs"),
                entries,
            });
        }
        while !content.is_empty() {
            let start = content.cursor();
            if let Err(error) = self.section(which, &content, into) {
                self.error.get_or_insert(error);
                skip_to_section(&content, content.cursor() == start)?;
            }
        }
        Ok(())
    }

    fn section(
        &mut self,
        which: Macro,
        stream: ParseStream<'_>,
        into: &mut Declaration,
    ) -> Result<()> {
        if at_crate_option(stream) {
            return self.crate_option(stream);
        }
        let attrs = attributes(stream)?;
        let expected = match which {
            Macro::Solver => {
                "expected `needs`, `stores`, `on_start`, `on_scheduling`, `jobs`, `on_jobs_complete`, \
                 `entering`, `leaving` or `group`; systems go inside those, as in `jobs { a, b }`"
            }
            Macro::Schedule => {
                "expected `provides`, `stores`, `on_start`, `on_scheduling`, `jobs`, `on_jobs_complete`, \
                 `entering` or `leaving`; in a schedule with phases, every entry is inside one"
            }
        };
        let keyword = stream
            .call(Ident::parse_any)
            .map_err(|error| Error::new(error.span(), expected))?;
        if which == Macro::Schedule && (keyword == "needs" || keyword == "group") {
            let message =
                format!("only a solver has `{keyword}`: move it to the `solver!` that nests this");
            return Err(Error::new(keyword.span(), message));
        }
        if keyword == "needs" || keyword == "provides" || keyword == "stores" {
            if keyword == "stores" {
                into.stores_keyword.get_or_insert(keyword.clone());
            }
            let content;
            parenthesized!(content in stream);
            for mut need in Punctuated::<_, Token![,]>::parse_terminated_with(&content, need)? {
                need.attrs.extend(attrs.iter().cloned());
                if keyword == "needs" {
                    into.needs.push(need);
                } else if need.present {
                    return Err(Error::new_spanned(
                        need.ty,
                        format!("`{keyword}` takes the type alone: remove the `&`"),
                    ));
                } else if keyword == "stores" {
                    into.stores.push(need);
                } else {
                    into.provides.push(need);
                }
            }
            return separator(stream);
        }
        let kind = if keyword == "group" {
            group(stream, &into.sections)?
        } else if TRANSITIONS.iter().any(|it| keyword == it) {
            transition(stream, keyword)?
        } else if let Some((_, variant)) = PHASES.iter().find(|(name, _)| keyword == name) {
            phase(stream, &keyword, variant, into)?
        } else {
            let message = advice_on_phase(&keyword).unwrap_or(expected.into());
            return Err(Error::new(keyword.span(), message));
        };
        // A group keeps its method even if its entries are wrong.
        let mut section = Section {
            attrs,
            kind,
            entries: Vec::new(),
        };
        let result = entries::braces(stream).map(|entries| section.entries = entries);
        into.sections.push(section);
        result?;
        separator(stream)
    }
}

fn group(stream: ParseStream<'_>, earlier: &[Section]) -> Result<SectionKind> {
    let expected = "a group needs a name, which becomes its method: `group graphics { .. }`";
    let name: Ident = stream
        .parse()
        .map_err(|error| Error::new(error.span(), expected))?;
    let is_namesake = |section: &Section| {
        matches!(&section.kind, SectionKind::Group(other, _) if other.unraw() == name.unraw())
            && cfgs(&section.attrs).is_empty()
    };
    if name == "new" || name == "update" || earlier.iter().any(is_namesake) {
        let message = format!("this solver already has a method `{name}`: rename the group");
        return Err(Error::new(name.span(), message));
    }
    Ok(SectionKind::Group(name, Box::new(Input::parse(stream)?)))
}

fn transition(stream: ParseStream<'_>, keyword: Ident) -> Result<SectionKind> {
    if !stream.peek(token::Paren) {
        let message = format!("`{keyword}` needs a state: `{keyword}(Screen::Play) {{ a, b }}`");
        return Err(Error::new(keyword.span(), message));
    }
    let content;
    parenthesized!(content in stream);
    let pattern = content.parse()?;
    content.parse::<Option<Token![,]>>()?;
    if !content.is_empty() {
        return Err(content.error("there is one pattern: join its alternatives with `|`"));
    }
    Ok(SectionKind::Transition(keyword, pattern))
}

fn check_provides(declaration: &Declaration) -> Result<()> {
    let is_start = |it: &Section| matches!(it.kind, SectionKind::Phase("OnStart"));
    match declaration.provides.first() {
        Some(first) if !declaration.sections.iter().any(is_start) => Err(Error::new_spanned(
            &first.ty,
            "`provides` says that `on_start` inserts this resource, and there is no `on_start`: add one, \
             or declare the resource with `#[resource(default)]`",
        )),
        _ => Ok(()),
    }
}

fn phase(
    stream: ParseStream<'_>,
    keyword: &Ident,
    variant: &'static str,
    into: &mut Declaration,
) -> Result<SectionKind> {
    let refuse = |message: String| Err(Error::new(keyword.span(), message));
    if into
        .sections
        .iter()
        .any(|section| matches!(section.kind, SectionKind::Phase(other) if other == variant))
    {
        return refuse(format!("`{keyword}` is here twice: merge the two"));
    }
    let input = Input::parse(stream)?;
    if !input.is_none() {
        if keyword != "jobs" {
            return refuse(format!(
                "`{keyword}` gets the input of `jobs`: declare it there"
            ));
        }
        if !into.input.is_none() {
            return refuse(format!(
                "`{}` has declared an input already: keep one",
                into.name
            ));
        }
        into.input = input;
    }
    Ok(SectionKind::Phase(variant))
}

fn need(stream: ParseStream<'_>) -> Result<Need> {
    let attrs = attributes(stream)?;
    match unwrapped(stream.parse()?) {
        Type::Reference(to) if to.mutability.is_some() => {
            let message =
                "write `&R`: it says that the world already has `R`, which systems may still write";
            Err(Error::new_spanned(to, message))
        }
        Type::Reference(to) => Ok(Need {
            attrs,
            ty: *to.elem,
            present: true,
        }),
        ty => Ok(Need {
            attrs,
            ty,
            present: false,
        }),
    }
}

fn separator(stream: ParseStream<'_>) -> Result<()> {
    if stream.parse::<Option<Token![,]>>()?.is_none() {
        stream.parse::<Option<Token![;]>>()?;
    }
    Ok(())
}

fn at_crate_option(stream: ParseStream<'_>) -> bool {
    stream.peek(Token![crate]) && stream.peek2(Token![=])
}

/// Whether a section starts here, rather than an entry that happens to have such a name.
fn at_section(stream: ParseStream<'_>) -> bool {
    let ahead = stream.fork();
    let Ok(keyword) = ahead
        .call(Attribute::parse_outer)
        .and_then(|_| ahead.parse::<Ident>())
    else {
        return false;
    };
    if keyword == "group" {
        return ahead.peek(Ident);
    }
    if keyword == "provides" || keyword == "stores" || TRANSITIONS.iter().any(|it| keyword == it) {
        return ahead.peek(token::Paren);
    }
    let known = keyword == "needs" || PHASES.iter().any(|(name, _)| keyword == name);
    known && (ahead.peek(token::Brace) || ahead.peek(token::Paren))
}

/// Skips what is left of a section that is wrong: at least one token, if parsing is `stuck`.
fn skip_to_section(stream: ParseStream<'_>, mut stuck: bool) -> Result<()> {
    while !stream.is_empty() && (stuck || !at_section(stream)) {
        stuck = false;
        if matches!(stream.parse()?, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
        {
            return separator(stream);
        }
    }
    Ok(())
}

//! The options that say how a type or a system is saved: `name`, `alias`, `version`, `upgrades` and `serde`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, Lit, LitInt, Token, Type};

use crate::options::{Form, Known, Options};

pub(crate) const OPTIONS: &Known = &[
    ("serde", Form::Flag),
    ("name", Form::Value("\"text\"")),
    ("alias", Form::List("\"text\", ..")),
    ("version", Form::Value("2")),
    ("upgrades", Form::List("1 = OldType, ..")),
];

/// `1 = OldType`.
struct Upgrade(LitInt, Type);

impl Parse for Upgrade {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let expected = "[ECS13] write each older version with its type: `upgrades(1 = OldType)`";
        let version = input
            .parse()
            .map_err(|it| syn::Error::new(it.span(), expected))?;
        (input.parse::<Token![=]>()).map_err(|it| syn::Error::new(it.span(), expected))?;
        Ok(Self(version, input.parse()?))
    }
}

/// What those options come to.
#[derive(Default)]
pub(crate) struct Saving {
    /// A call that gives a `Type` its names, or nothing.
    pub(crate) names: TokenStream,
    /// An expression for the `Versions`, unless they are the first.
    pub(crate) versions: Option<TokenStream>,
}

impl Saving {
    pub(crate) fn parse(options: &mut Options) -> Self {
        Self {
            names: names(options),
            versions: versions(options),
        }
    }
}

fn names(options: &mut Options) -> TokenStream {
    let name = options
        .value("name")
        .cloned()
        .and_then(|it| syn::parse2(it).ok());
    let name = name.and_then(|it| text(options, it, "a name is a string: write `name = \"text\"`"));
    let aliases = options.list::<Expr>("alias").into_iter();
    let aliases: Vec<_> = aliases
        .filter_map(|it| text(options, it, "an alias is a string: write `alias(\"text\")`"))
        .collect();
    match name {
        None if aliases.is_empty() => TokenStream::new(),
        None => quote!(.named(::core::option::Option::None, const { &[#(#aliases),*] })),
        Some(name) => {
            quote!(.named(::core::option::Option::Some(#name), const { &[#(#aliases),*] }))
        }
    }
}

/// A constant or a macro may give the text, and rustc then checks its type.
fn text(options: &mut Options, given: Expr, mistake: &str) -> Option<TokenStream> {
    let is_constant = |it: &Ident| it.to_string().chars().all(|it| !it.is_lowercase());
    let may_be_text = match &given {
        Expr::Lit(it) => matches!(it.lit, Lit::Str(_)),
        Expr::Path(it) => it.path.get_ident().is_none_or(is_constant),
        _ => true,
    };
    if !may_be_text {
        options.refuse(given, mistake);
        return None;
    }
    Some(quote!({
        let __ecs_name: &::core::primitive::str = #given;
        __ecs_name
    }))
}

fn versions(options: &mut Options) -> Option<TokenStream> {
    let (private, stated) = (options.private(), options.value("version").cloned());
    let current = match &stated {
        Some(stated) => syn::parse2::<LitInt>(stated.clone())
            .and_then(|it| it.base10_parse::<u32>())
            .ok(),
        None => Some(1),
    };
    let Some(current) = current else {
        options.refuse(stated, "a version is a whole number: write `version = 2`");
        return None;
    };
    let (mut seen, mut upgrades) = (Vec::new(), Vec::new());
    for Upgrade(written, old) in options.list("upgrades") {
        match written.base10_parse::<u32>() {
            Ok(version) if seen.contains(&version) => {
                options.refuse(
                    written,
                    format!("version {version} has two upgrades: keep one"),
                );
            }
            Ok(version) if version < current => {
                seen.push(version);
                upgrades.push(quote!(#private::upgrade::<#old, Self>(#version)));
            }
            _ => {
                let message = format!(
                    "an upgrade is from an older version, and this type is in version {current}: raise its `version`"
                );
                options.refuse(written, message);
            }
        }
    }
    (stated.is_some())
        .then(|| quote!(&const { #private::Versions::new(#current, &const { [#(#upgrades),*] }) }))
}

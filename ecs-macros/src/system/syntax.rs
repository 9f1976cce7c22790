//! A system, as parsed.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Generics, Ident, Token, Type};

use super::input::Input;
use super::namesake::Namesake;
use crate::lifetimes::unwrapped;
use crate::options::{Form, Known, ends};
use crate::saving;
use crate::spans::{call_at, moved};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Macro {
    System,
    SolverAction,
    Condition,
    Index,
    SpatialIndex,
}

/// The filter options come first, and those that a condition also has come last.
const OPTIONS: &Known = &[
    ("with", Form::List("Component, ..")),
    ("without", Form::List("Component, ..")),
    ("any_of", Form::List("Component, ..")),
    ("added", Form::List("Component, ..")),
    ("changed", Form::List("Component, ..")),
    ("reactive", Form::Flag),
    ("after", Form::List("system, ..")),
    ("before", Form::List("system, ..")),
    ("order", Form::Value("number")),
    ("debug", Form::Flag),
    ("transient", Form::Flag),
    ("clone", Form::Flag),
    saving::OPTIONS[0],
    saving::OPTIONS[1],
    saving::OPTIONS[2],
    saving::OPTIONS[3],
    saving::OPTIONS[4],
];

pub(super) const FILTER_OPTIONS: &Known = OPTIONS.split_at(6).0;
const INDEX_OPTIONS: &Known = OPTIONS.split_at(3).0;
const CONDITION_OPTIONS: &Known = OPTIONS.split_at(10).1.split_at(5).0;

impl Macro {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::SolverAction => "solver_action",
            Self::Condition => "condition",
            Self::Index => "index",
            Self::SpatialIndex => "spatial_index",
        }
    }

    pub(super) fn options(self) -> &'static Known {
        match self {
            Self::System | Self::SolverAction => OPTIONS,
            Self::Condition => CONDITION_OPTIONS,
            Self::Index | Self::SpatialIndex => INDEX_OPTIONS,
        }
    }

    pub(super) fn is_index(self) -> bool {
        matches!(self, Self::Index | Self::SpatialIndex)
    }
}

/// When a function is called. Functions are listed in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// A free function.
    Plain,
    Update,
    Pre,
    ForEach,
    Post,
    Activate,
    Deactivate,
    OnScheduling,
    OnJobsComplete,
}

impl Role {
    pub(super) fn of_method(name: &Ident) -> Option<Self> {
        Some(match syn::ext::IdentExt::unraw(name).to_string().as_str() {
            "update" => Self::Update,
            "pre" => Self::Pre,
            "for_each" => Self::ForEach,
            "post" => Self::Post,
            "activate" => Self::Activate,
            "deactivate" => Self::Deactivate,
            _ => return None,
        })
    }

    pub(super) fn is_body(self) -> bool {
        self <= Self::Post
    }
}

pub(super) struct Parameter {
    /// As written, for messages.
    pub(super) name: String,
    /// All its tokens, for errors to point at.
    pub(super) tokens: TokenStream,
    /// The type that implements `Param`.
    pub(super) ty: TokenStream,
    pub(super) input: Option<Input>,
    /// The parts of its type that may be, or hold, a `Local`.
    pub(super) holders: Vec<Type>,
    /// The compiler must work out a type for each use of the signature, as it must for a `Single`.
    pub(super) has_projection: bool,
    /// The function's body reports a wrong type, so the description must not.
    pub(super) is_checked_in_body: bool,
}

impl Parameter {
    pub(super) fn declared(&self) -> TokenStream {
        declared(&self.ty)
    }

    /// Like [`declared`](Self::declared), but it fails unless the type is a query term.
    pub(super) fn declared_term(&self) -> TokenStream {
        declared_by("term", &self.ty)
    }
}

/// An expression for the `Declared` of `ty`, which fails at the type if that is no parameter.
/// It needs [`declared_imports`].
pub(crate) fn declared(ty: &TokenStream) -> TokenStream {
    declared_by("param", ty)
}

fn declared_by(constructor: &str, ty: &TokenStream) -> TokenStream {
    let owner = moved(&quote!(__EcsDeclared<#ty>), ends(ty));
    call_at(ends(ty), &owner, constructor, &quote!())
}

pub(crate) fn declared_imports(private: &TokenStream) -> TokenStream {
    quote!(use #private::{Declared as __EcsDeclared, NoParam as _};)
}

/// `Query` for `ecs::Query<..>`.
pub(super) fn last_name(ty: &Type) -> Option<String> {
    match unwrapped(ty.clone()) {
        Type::Path(path) => Some(path.path.segments.last()?.ident.to_string()),
        _ => None,
    }
}

pub(super) struct Function {
    pub(super) role: Role,
    pub(super) name: Ident,
    /// The path to call it by, which ends in `>`.
    pub(super) path: TokenStream,
    pub(super) parameters: Vec<Parameter>,
    /// Where its return type is, if one is written.
    pub(super) output: Option<Span>,
    /// A type that implements `QueryFilter`.
    pub(super) filter: Option<TokenStream>,
}

/// What a system was declared on.
pub(super) enum Owner {
    Function(Namesake),
    State(Box<Type>),
}

pub(super) struct System {
    pub(super) which: Macro,
    pub(super) owner: Owner,
    /// With no lifetimes.
    pub(super) generics: Generics,
    /// Empty after an error, which leaves a stand-in that fits anywhere.
    pub(super) functions: Vec<Function>,
}

/// An argument of `after` or `before`.
pub(super) struct Target {
    pub(super) optional: bool,
    pub(super) ty: Type,
}

impl Parse for Target {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Ok(Self {
            optional: input.parse::<Option<Token![?]>>()?.is_some(),
            ty: input.parse()?,
        })
    }
}

impl Function {
    /// A name for each of its parameters, in the closure that calls it.
    pub(super) fn arguments(&self) -> Vec<Ident> {
        let name = |index| quote::format_ident!("__ecs_{index}");
        (0..self.parameters.len()).map(name).collect()
    }

    /// An expression whose type is that of its filter options.
    pub(super) fn filter_value(&self, private: &TokenStream) -> TokenStream {
        match &self.filter {
            Some(filter) => quote!(::core::marker::PhantomData::<#filter>),
            None => quote!(#private::NO_FILTER),
        }
    }
}

//! What the two macros accept.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Attribute, Expr, Ident, Path, Type, TypePath, Visibility};

use super::condition::Condition;
use super::input::Input;
use crate::pattern::StatePattern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Macro {
    Schedule,
    Solver,
}

/// All that is in one macro call.
pub(super) struct Call {
    pub(super) krate: Path,
    pub(super) declarations: Vec<Declaration>,
    /// The first mistake.
    pub(super) error: Option<syn::Error>,
}

/// One schedule or solver.
pub(super) struct Declaration {
    pub(super) attrs: Vec<Attribute>,
    pub(super) vis: Visibility,
    pub(super) name: Ident,
    /// The input of `jobs` and of the other phases.
    pub(super) input: Input,
    pub(super) needs: Vec<Need>,
    pub(super) provides: Vec<Need>,
    pub(super) stores: Vec<Need>,
    /// The first `stores`, which may list nothing.
    pub(super) stores_keyword: Option<Ident>,
    pub(super) sections: Vec<Section>,
    /// It is a schedule with no phases, whose list is kept as `jobs`.
    pub(super) bare: bool,
    /// Part of it could not be parsed, so planning it would only mislead.
    pub(super) broken: bool,
}

pub(super) struct Need {
    pub(super) attrs: Vec<Attribute>,
    pub(super) ty: Type,
    /// Written `&R`: it must be in the world already.
    pub(super) present: bool,
}

impl Need {
    /// The alias that the expansion declares for the need at this position, if it may have one.
    pub(super) fn alias(&self, index: usize) -> Option<Ident> {
        matches!(&self.ty, Type::Path(path) if has_no_arguments(path))
            .then(|| format_ident!("__EcsNeed{index}"))
    }

    /// How the expansion names its type.
    pub(super) fn name(&self, index: usize) -> TokenStream {
        self.alias(index)
            .map_or_else(|| self.ty.to_token_stream(), ToTokens::into_token_stream)
    }
}

pub(super) struct Section {
    pub(super) attrs: Vec<Attribute>,
    pub(super) kind: SectionKind,
    pub(super) entries: Vec<Entry>,
}

pub(super) enum SectionKind {
    /// The name of a variant of `Phase`.
    Phase(&'static str),
    Group(Ident, Box<Input>),
    /// `entering` or `leaving`.
    Transition(Ident, Box<StatePattern>),
}

pub(super) struct Entry {
    pub(super) attrs: Vec<Attribute>,
    pub(super) kind: EntryKind,
    pub(super) modifiers: Vec<Modifier>,
    /// The first and the last token that an error underlines.
    pub(super) site: (Span, Span),
}

pub(super) enum EntryKind {
    /// A system or a schedule.
    Named(TypePath),
    /// A schedule, with what it puts in its slots.
    Filled(TypePath, Vec<Filling>),
    Slot(Ident),
    Block(Head, Vec<Entry>),
}

pub(super) struct Filling {
    pub(super) attrs: Vec<Attribute>,
    pub(super) slot: Ident,
    pub(super) entries: Vec<Entry>,
}

/// What stands before a pair of braces.
pub(super) enum Head {
    List,
    Parallel,
    /// The name of a variant of `Test`, and the condition.
    Guard(&'static str, Condition),
    During(Box<StatePattern>),
    RepeatWhile(Condition, Box<Expr>),
    /// The name of a variant of `Block`, and the count.
    Loop(&'static str, Times),
    Fixed {
        hz: Box<Expr>,
        max_steps: Option<Box<Expr>>,
    },
}

/// The argument of `repeat` or `substeps`.
pub(super) enum Times {
    Constant(Box<Expr>),
    Condition(TypePath),
    /// A plain name, which only the compiler can resolve.
    Either(Path),
}

pub(super) enum Modifier {
    /// The name of a variant of `Modifier` that has no target.
    Flag(&'static str),
    Order {
        variant: &'static str,
        target: TypePath,
        optional: bool,
    },
}

/// Those of `attrs` that decide whether their owner exists.
pub(super) fn cfgs(attrs: &[Attribute]) -> Vec<&Attribute> {
    attrs
        .iter()
        .filter(|attr| attr.path().is_ident("cfg"))
        .collect()
}

/// An expansion names such a type once, in an alias, since each item that names a generic type without
/// its arguments adds an error. Arguments may hide elided lifetimes, which an alias cannot have.
pub(super) fn has_no_arguments(ty: &TypePath) -> bool {
    ty.qself.is_none() && ty.path.segments.iter().all(|it| it.arguments.is_none())
}

//! What queries and parameters touch, as trees that associated constants can build.

use super::data::Data;

/// How data is borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Shared.
    Read,
    /// Exclusive.
    Write,
}

/// Which change of a component a filter asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// Inserted where it was absent.
    Added,
    /// Inserted, replaced or written.
    Changed,
}

/// A query term or filter.
#[derive(Clone, Copy, Debug)]
pub enum Term {
    /// `Entity`.
    Entity,
    /// `&T`, `&mut T` or `Mut<T>`. On a contract it is *bare*: one implementer at a time.
    Borrow(&'static Data, Mode),
    /// `Each<&dyn C>` or `Each<&mut dyn C>`.
    Each(&'static Data, Mode),
    /// `Option<_>`: borrows what is inside, and requires nothing.
    Optional(&'static Term),
    /// `Has<T>`.
    Has(&'static Data),
    /// `With<T>`.
    With(&'static Data),
    /// `Without<T>`.
    Without(&'static Data),
    /// `Added<T>` or `Changed<T>`: requires and reads `T`.
    Changed(&'static Data, Change),
    /// The option `reactive`. Only commands and `&mut World` write what it reads.
    Reactive,
    /// A tuple of terms or filters.
    All(&'static [Term]),
    /// `Or<(..)>`.
    Any(&'static [Term]),
}

impl Term {
    /// Calls `visit` with each term in this one that holds no others.
    pub(crate) fn for_each_leaf(&self, visit: &mut dyn FnMut(&Self)) {
        match self {
            Self::Optional(inner) => inner.for_each_leaf(visit),
            Self::All(terms) | Self::Any(terms) => {
                terms.iter().for_each(|term| term.for_each_leaf(visit))
            }
            Self::Entity
            | Self::Reactive
            | Self::Borrow(..)
            | Self::Each(..)
            | Self::Changed(..)
            | Self::Has(_)
            | Self::With(_)
            | Self::Without(_) => visit(self),
        }
    }

    /// The component or the contract that a leaf names.
    pub(crate) const fn data(&self) -> Option<&'static Data> {
        match *self {
            Self::Borrow(data, _)
            | Self::Each(data, _)
            | Self::Changed(data, _)
            | Self::Has(data)
            | Self::With(data)
            | Self::Without(data) => Some(data),
            Self::Entity | Self::Reactive | Self::Optional(_) | Self::All(_) | Self::Any(_) => None,
        }
    }
}

/// One query: its terms and its filter.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// What it yields. No two of these may alias.
    pub terms: &'static Term,
    /// What else must hold. It may read what the terms write.
    pub filter: &'static Term,
}

/// A parameter that reaches only what its own function keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Own {
    /// `Local`.
    Local,
    /// `Scratch`.
    Scratch,
    /// `Random`.
    Random,
}

/// What a system parameter touches.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// A query term as a parameter. All of a function's `Row`s and its filter options form one query.
    Row(&'static Term),
    /// `Query` or `Single`.
    Query(Selection),
    /// `Pairs<T, A, B>`: a borrow of a tuple or of a contract of tuples, and the terms of each side.
    Pairs {
        /// The tuple, or the contract of tuples.
        tuple: &'static Data,
        /// How the tuple's state is borrowed.
        mode: Mode,
        /// The terms of each side. A bare contract here yields the member.
        sides: [&'static Term; 2],
    },
    /// The job `recheck::<T>`: reads the tuple's members, and writes the tuple.
    Recheck(&'static Data),
    /// `Began<T>` or `Ended<T>`: a reader, which reads the tuple.
    PairReader(&'static Data),
    /// `Res` or `ResMut`.
    Resource(&'static Data, Mode),
    /// `Option<Res>` or `Option<ResMut>`.
    OptionalResource(&'static Data, Mode),
    /// `Reduce`, which writes the resource when its function ends.
    Reduce(&'static Data),
    /// `EventReader` (a reader), or `EventWriter`, which writes the log when its function ends.
    Event(&'static Data, Mode),
    /// `Inbox`: a reader, which makes its function per-entity.
    Inbox(&'static Data),
    /// `Local`, `Scratch` or `Random`.
    Own(Own),
    /// `Entered<F>` or `Left<F>`: a reader, which sees only structure.
    Membership(&'static Term),
    /// `In` or `InMut`.
    Input(Mode),
    /// `In` or `InMut` under another name, or nested, where `#[system]` cannot see its type. An error.
    HiddenInput,
    /// A type that is no parameter. The compiler has reported it, so nothing else is checked.
    Wrong,
    /// The `self` of a stateful system.
    State(Mode),
    /// `Commands`.
    Commands,
    /// `&World` or `&mut World`.
    World(Mode),
    /// `ParamSet`: one member at a time, so the members may conflict with each other.
    OneOf(&'static [Access]),
    /// The fields of a `SystemParam` struct, and their names. All are held at once, so they may not
    /// conflict with each other. As in `OneOf`, no member may be a `Row`, an `Input` or a `State`.
    All(&'static [Access], &'static [&'static str]),
}

impl Access {
    /// Calls `visit` with each access in this one that holds no others.
    pub(crate) fn for_each_leaf(&self, visit: &mut dyn FnMut(&Self)) {
        if let Self::OneOf(members) | Self::All(members, _) = self {
            members.iter().for_each(|it| it.for_each_leaf(visit));
        } else {
            visit(self);
        }
    }

    /// Whether the parameter is or holds a `&mut World`.
    pub(crate) const fn writes_world(&self) -> bool {
        let (Self::OneOf(mut members) | Self::All(mut members, _)) = *self else {
            return matches!(self, Self::World(Mode::Write));
        };
        while let [first, rest @ ..] = members
            && !first.writes_world()
        {
            members = rest;
        }
        !members.is_empty()
    }
}

/// Whether a function with these parameters is called for each entity.
pub(crate) const fn is_per_entity(mut params: &[Access]) -> bool {
    let all = params;
    while let [first, rest @ ..] = params {
        if let Access::Row(_) = first {
            return true;
        }
        params = rest;
    }
    has_inbox(all)
}

/// Whether one of these parameters, or of their fields, is an `Inbox`.
pub(crate) const fn has_inbox(mut params: &[Access]) -> bool {
    while let [first, rest @ ..] = params {
        if let Access::Inbox(_) = first {
            return true;
        } else if let Access::All(fields, _) = first
            && has_inbox(fields)
        {
            return true;
        }
        params = rest;
    }
    false
}

/// The first of these parameters of which threads cannot each have an item. A field is given as `a.b`.
pub(super) fn find_unshared(params: &[Access], names: &[&str]) -> Option<String> {
    let only_reads = |term: &Term| {
        let mut writes = false;
        term.for_each_leaf(&mut |it| {
            writes |= matches!(
                it,
                Term::Borrow(_, Mode::Write) | Term::Each(_, Mode::Write)
            );
        });
        !writes
    };
    params.iter().enumerate().find_map(|(position, access)| {
        use Access::*;
        let name = names.get(position).copied().unwrap_or("_");
        let is_shared = match *access {
            All(fields, names) => {
                return find_unshared(fields, names).map(|it| format!("{name}.{it}"));
            }
            Row(_) | Commands | Reduce(_) | Inbox(_) => true,
            Own(own) => own != self::Own::Local,
            Event(_, mode) => mode == Mode::Write,
            Query(selection) => only_reads(selection.terms),
            Pairs { mode, sides, .. } => mode == Mode::Read && sides.into_iter().all(only_reads),
            Resource(_, mode) | OptionalResource(_, mode) => mode == Mode::Read,
            Input(mode) | State(mode) | World(mode) => mode == Mode::Read,
            Recheck(_) | PairReader(_) | Membership(_) | OneOf(_) | HiddenInput | Wrong => false,
        };
        (!is_shared).then(|| name.to_owned())
    })
}

//! What queries touch, as trees that associated constants can build.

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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

    /// Whether an entity with no components may match.
    pub(crate) fn admits_empty(&self) -> bool {
        match self {
            Self::All(terms) => terms.iter().all(Self::admits_empty),
            Self::Any(terms) => terms.iter().any(Self::admits_empty),
            Self::Borrow(..) | Self::Each(..) | Self::Changed(..) | Self::With(_) => false,
            Self::Entity | Self::Optional(_) | Self::Has(_) | Self::Without(_) | Self::Reactive => {
                true
            }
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

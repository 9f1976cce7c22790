//! What the planner knows about each kind of stored data.

use core::any::Any;

use super::key::Type;

/// A component, contract, resource, event or tuple.
#[derive(Clone, Copy, Debug)]
pub struct Data {
    /// Its identity.
    pub ty: &'static Type,
    /// What it is, with the options that bear on planning.
    pub kind: DataKind,
    /// Gives how a world keeps it: a `ComponentInfo`, a resource's `TypeInfo`, an `EventInfo` or `Rules`.
    pub describe: Describe,
    /// Whether saves can hold it, and so need its name.
    pub is_saved: bool,
}

/// Gives a description from a higher layer. That holds the type's [`Data`], so a reference would make a ring.
pub type Describe = fn() -> &'static (dyn Any + Send + Sync);

/// The kinds of [`Data`].
#[derive(Clone, Copy, Debug)]
pub enum DataKind {
    /// `#[component]` or `#[entity_kind]`.
    Component(ComponentData),
    /// `#[contract]`.
    Contract(ContractData),
    /// `#[resource]`, `#[configuration]` or `#[state]`.
    Resource(ResourceData),
    /// `#[event]`.
    Event,
    /// `#[tuple]` or `#[relation]`.
    Tuple(TupleData),
}

/// The kinds of type that saves tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Namespace {
    Component,
    Resource,
    Event,
    Tuple,
    Relation,
}

/// What a component is to its entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Ordinary data.
    Plain,
    /// Its kind.
    Kind,
    /// Outlives `despawn`.
    Cleanup,
    /// Kept by the world itself, like `Parent`: never inserted or removed by hand.
    Managed,
}

/// The options of a component.
#[derive(Clone, Copy, Debug)]
pub struct ComponentData {
    /// What it is to its entity.
    pub role: Role,
    /// Never borrowed mutably.
    pub read_only: bool,
    /// Kept outside the tables.
    pub sparse: bool,
    /// The kinds that may carry it. Empty means any entity.
    pub on: &'static [&'static Type],
    /// The contracts that it names. It also implements all that those extend.
    pub implements: &'static [&'static Data],
}

/// The options of a contract.
#[derive(Clone, Copy, Debug)]
pub struct ContractData {
    /// Never borrowed mutably.
    pub read_only: bool,
    /// The contracts under which its implementers are listed too.
    pub extends: &'static [&'static Data],
    /// The contracts with which it shares no implementer.
    pub excludes: &'static [&'static Type],
}

/// The options of a resource.
#[derive(Clone, Copy, Debug)]
pub struct ResourceData {
    /// Jobs may only read it.
    pub configuration: bool,
    /// A solver needs no `needs` for it: it has `default`, or every world has it.
    pub supplied: bool,
    /// For a state, what describes it to a world. The planner only tells that there is one.
    pub state: Option<Describe>,
}

/// The options of a tuple or a relation.
#[derive(Clone, Copy, Debug)]
pub struct TupleData {
    /// The components and contracts that make up each side.
    pub sides: [&'static [&'static Data]; 2],
    /// It has `bounds`, so it gains pairs only in `recheck`.
    pub bounded: bool,
    /// It is a relation, whose sides are empty.
    pub relation: bool,
    /// The contracts that it names. It also implements all that those extend.
    pub implements: &'static [&'static Data],
}

impl Data {
    /// Describes something that a world does not keep by itself, such as a contract.
    pub const fn unstored(ty: &'static Type, kind: DataKind) -> Self {
        Self {
            ty,
            kind,
            describe: || &(),
            is_saved: false,
        }
    }

    /// How a world keeps it, if that is said by a `T`.
    pub(crate) fn info<T: Any>(&self) -> Option<&'static T> {
        let info: &dyn Any = (self.describe)();
        info.downcast_ref()
    }

    /// Which names it can clash with.
    pub(crate) const fn namespace(&self) -> Namespace {
        match self.kind {
            DataKind::Component(_) | DataKind::Contract(_) => Namespace::Component,
            DataKind::Resource(_) => Namespace::Resource,
            DataKind::Event => Namespace::Event,
            DataKind::Tuple(TupleData { relation: true, .. }) => Namespace::Relation,
            DataKind::Tuple(_) => Namespace::Tuple,
        }
    }

    /// `Some` if this is a state.
    pub(crate) const fn state(&self) -> Option<Describe> {
        match &self.kind {
            DataKind::Resource(resource) => resource.state,
            _ => None,
        }
    }

    /// Whether `#[relation]` declared it.
    pub(crate) const fn is_relation(&self) -> bool {
        matches!(&self.kind, DataKind::Tuple(tuple) if tuple.relation)
    }

    /// The component's options, if this is one.
    pub(crate) const fn component(&self) -> Option<&ComponentData> {
        match &self.kind {
            DataKind::Component(component) => Some(component),
            _ => None,
        }
    }
}

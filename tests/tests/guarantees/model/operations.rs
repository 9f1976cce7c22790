//! Random histories.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::data::{Part, Set};
use super::relations::Bond;
use super::trees::Sketch;

pub const LONGEST_HISTORY: usize = 400;

/// Chooses an entity, once there are some. Most are alive.
#[derive(Clone, Copy, Debug)]
pub struct Pick(pub u8);

/// What both the world and `Commands` can do, to the entities `E`.
#[derive(Clone, Copy, Debug)]
pub enum Change<E> {
    Spawn(Set, u32),
    SpawnChild(E, Set, u32),
    Insert(E, Set, u32),
    InsertIfNew(E, Set, u32),
    Remove(E, Set),
    Despawn(E),
    DespawnHierarchy(E),
    SetParent(E, Option<E>),
    Disable(E),
    Enable(E),
    Send(u32),
    Mail(E, u32),
    SetScore(u32),
    Link(Bond, E, E, u32),
    Unlink(Bond, E, E),
}

impl<E> Change<E> {
    pub fn map<F>(self, mut f: impl FnMut(E) -> F) -> Change<F> {
        match self {
            Self::Spawn(set, value) => Change::Spawn(set, value),
            Self::Insert(entity, set, value) => Change::Insert(f(entity), set, value),
            Self::SpawnChild(parent, set, value) => Change::SpawnChild(f(parent), set, value),
            Self::InsertIfNew(entity, set, value) => Change::InsertIfNew(f(entity), set, value),
            Self::Remove(entity, set) => Change::Remove(f(entity), set),
            Self::Despawn(entity) => Change::Despawn(f(entity)),
            Self::DespawnHierarchy(entity) => Change::DespawnHierarchy(f(entity)),
            Self::SetParent(child, parent) => Change::SetParent(f(child), parent.map(f)),
            Self::Disable(entity) => Change::Disable(f(entity)),
            Self::Enable(entity) => Change::Enable(f(entity)),
            Self::Send(value) => Change::Send(value),
            Self::Mail(entity, value) => Change::Mail(f(entity), value),
            Self::SetScore(value) => Change::SetScore(value),
            Self::Link(bond, a, b, value) => Change::Link(bond, f(a), f(b), value),
            Self::Unlink(bond, a, b) => Change::Unlink(bond, f(a), f(b)),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Operation {
    Direct(Change<Pick>),
    SpawnBatch(Set, Vec<u32>),
    Build(Sketch, u32),
    Clone(Pick),
    MoveChild(Pick, usize),
    Take(Pick, Part),
    Write(Pick),
    /// The same write, as text.
    Edit(Pick),
    Clear,
    Shrink,
    SetSeed(u64),
    /// With these commands. `None` is the entity that they last spawned.
    Update(Vec<Change<Option<Pick>>>),
    /// Links the ends of a link again with this value, or unlinks them.
    Revisit {
        link: usize,
        value: Option<u32>,
        reversed: bool,
        by_command: bool,
    },
    Pairs,
    AskIndexes,
    Snapshot,
    Restore(usize),
    /// Goes on in a copy of the world.
    Copy(Route),
}

/// How a world is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Fork,
    LoadIntoFresh,
    LoadIntoSame,
}

impl Route {
    pub const ALL: &[Self] = &[Self::Fork, Self::LoadIntoFresh, Self::LoadIntoSame];
}

/// An operation, and how much user code may run in it before one piece panics.
pub type Step = (Operation, Option<u8>);

fn value() -> impl Strategy<Value = u32> {
    0..64_u32
}

fn pick() -> impl Strategy<Value = Pick> + Clone {
    any::<u8>().prop_map(Pick)
}

fn change<E: Clone + std::fmt::Debug + 'static>(
    entity: impl Strategy<Value = E> + Clone + 'static,
) -> impl Strategy<Value = Change<E>> {
    let entity = || entity.clone();
    prop_oneof![
        4 => (entity(), select(Set::WHOLE), value()).prop_map(|(it, set, value)| Change::SpawnChild(it, set, value)),
        4 => (entity(), select(Set::ALL), value()).prop_map(|(it, set, value)| Change::InsertIfNew(it, set, value)),
        5 => (select(Set::WHOLE), value()).prop_map(|(set, value)| Change::Spawn(set, value)),
        10 => (entity(), select(Set::ALL), value()).prop_map(|(it, set, value)| Change::Insert(it, set, value)),
        8 => (entity(), select(Set::ALL)).prop_map(|(it, set)| Change::Remove(it, set)),
        6 => entity().prop_map(Change::Despawn),
        3 => entity().prop_map(Change::DespawnHierarchy),
        8 => (entity(), prop::option::weighted(0.85, entity())).prop_map(|(it, to)| Change::SetParent(it, to)),
        2 => entity().prop_map(Change::Disable),
        5 => entity().prop_map(Change::Enable),
        1 => value().prop_map(Change::Send),
        8 => (entity(), value()).prop_map(|(it, value)| Change::Mail(it, value)),
        1 => value().prop_map(Change::SetScore),
        20 => (select(Bond::ALL), entity(), entity(), value())
            .prop_map(|(bond, a, b, value)| Change::Link(bond, a, b, value)),
        1 => (select(Bond::ALL), entity(), entity()).prop_map(|(bond, a, b)| Change::Unlink(bond, a, b)),
    ]
}

fn sketch() -> impl Strategy<Value = Sketch> {
    let parts = || subsequence(Part::ALL, 0..5).prop_shuffle();
    let leaf = parts().prop_map(|parts| Sketch(parts, Vec::new()));
    leaf.prop_recursive(2, 4, 2, move |child| {
        (parts(), prop::collection::vec(child, 1..3)).prop_map(|(parts, all)| Sketch(parts, all))
    })
}

fn operation() -> impl Strategy<Value = Operation> {
    let commands = prop::collection::vec(change(prop::option::weighted(0.8, pick())), 0..6);
    prop_oneof![
        150 => change(pick()).prop_map(Operation::Direct),
        5 => (select(Set::WHOLE), prop::collection::vec(value(), 0..6))
            .prop_map(|(set, values)| Operation::SpawnBatch(set, values)),
        5 => (sketch(), value()).prop_map(|(sketch, value)| Operation::Build(sketch, value)),
        5 => pick().prop_map(Operation::Clone),
        5 => (pick(), 0..4_usize).prop_map(|(it, index)| Operation::MoveChild(it, index)),
        10 => (pick(), select(Part::ALL)).prop_map(|(it, part)| Operation::Take(it, part)),
        6 => pick().prop_map(Operation::Write),
        4 => pick().prop_map(Operation::Edit),
        2 => prop_oneof![1 => Just(Operation::Clear), 3 => Just(Operation::Shrink)],
        1 => (0..3_u64).prop_map(Operation::SetSeed),
        20 => commands.prop_map(Operation::Update),
        8 => (0..64_usize, prop::option::of(value()), any::<[bool; 2]>())
            .prop_map(|(link, value, [reversed, by_command])| Operation::Revisit { link, value, reversed, by_command }),
        8 => Just(Operation::Pairs),
        12 => Just(Operation::AskIndexes),
        4 => Just(Operation::Snapshot),
        4 => (0..4_usize).prop_map(Operation::Restore),
        6 => select(Route::ALL).prop_map(Operation::Copy),
    ]
}

/// Half of them have no panics, so that nothing may leak.
pub fn history() -> impl Strategy<Value = Vec<Step>> {
    let fuse = prop::option::weighted(
        0.25,
        prop_oneof![3 => 0..3_u8, 2 => 3..16_u8, 1 => 0..100_u8],
    );
    let steps = prop::collection::vec((operation(), fuse), 0..=LONGEST_HISTORY);
    (steps, any::<bool>()).prop_map(|(steps, panics)| {
        steps
            .into_iter()
            .map(|(operation, fuse)| (operation, fuse.filter(|_| panics)))
            .collect()
    })
}

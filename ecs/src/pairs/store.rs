//! Everything that a world keeps for one tuple or relation.

use core::any::TypeId;

use super::declare::{Origin, Rules};
use super::edges::Edges;
use super::edges::adjacency::Position;
use super::relations::table::LinkTable;
use super::tuples::matcher::Matcher;
use crate::error::{Error, Failure};
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::storage::{ComponentId, Storage};
use crate::world::observer::Observer;
use crate::world::resource::Claims;

/// What decides which links a store has.
pub(super) enum Source {
    Rule(Box<Matcher>),
    Hand(LinkTable),
}

impl Source {
    pub(super) fn new(rules: &'static Rules, storage: &Storage) -> Self {
        match &rules.origin {
            Origin::Rule(matching) => Self::Rule(Box::new(Matcher::new(rules, matching, storage))),
            Origin::Hand(options) => Self::Hand(LinkTable::new(*options, rules.unordered)),
        }
    }
}

/// The links of one tuple or relation in one world.
///
/// Invariant: a store is used with one storage only, and its states have the type of `rules`.
pub(super) struct Store {
    pub(super) rules: &'static Rules,
    pub(super) edges: Edges,
    pub(super) source: Source,
    pub(super) claims: Claims,
    /// Whether a restore went back to before anything named the type. A tuple then pairs nothing until it
    /// is named again, or its pairs would be older than they were the first time.
    pub(super) dormant: bool,
    /// Whether the current run has already reported `TooManyPairs`.
    reported: bool,
}

impl Store {
    pub(super) fn new(rules: &'static Rules, storage: &Storage) -> Self {
        Self {
            rules,
            edges: Edges::new(&rules.value),
            source: Source::new(rules, storage),
            claims: Claims::default(),
            dormant: false,
            reported: false,
        }
    }

    /// The parts of a relation's store.
    #[inline]
    pub(super) fn as_relation(&mut self) -> (&mut LinkTable, &mut Edges) {
        match &mut self.source {
            Source::Hand(table) => (table, &mut self.edges),
            Source::Rule(_) => unreachable!("a tuple is no `Relation`"),
        }
    }

    /// The parts of a tuple's store.
    pub(super) fn as_tuple(&mut self) -> Option<(&mut Matcher, &mut Edges)> {
        match &mut self.source {
            Source::Rule(matcher) => Some((matcher, &mut self.edges)),
            Source::Hand(_) => None,
        }
    }

    /// Gives `visit` the position of each link from `a` to `b`, and from `b` to `a` if links have no
    /// direction. Only a tuple with a contract on a side can have several.
    #[inline]
    pub(super) fn between(&self, entities: [Entity; 2], visit: impl FnMut(Position)) {
        let (edges, entities) = (&self.edges, self.rules.orient(entities));
        match &self.source {
            Source::Rule(matcher) => matcher.between(edges, entities).for_each(visit),
            Source::Hand(table) => table.find(edges, entities).into_iter().for_each(visit),
        }
    }

    /// Lets a tuple follow the structural changes so far. A relation is never behind.
    ///
    /// # Safety
    /// `storage` is this store's, and nothing writes the parts of the sides during the call.
    pub(super) unsafe fn catch_up(&mut self, storage: &Storage) -> Result<(), Error> {
        match &mut self.source {
            // SAFETY: the caller guarantees that `storage` is this store's and that nothing writes the
            // parts. The edges are the matcher's own.
            Source::Rule(matcher) if !self.dormant => unsafe {
                matcher.catch_up(&mut self.edges, storage)
            },
            _ => Ok(()),
        }
    }

    /// Passes on the first error of each run, and drops the later ones.
    pub(super) fn once_a_run(&mut self, outcome: Result<(), Error>) -> Result<(), Error> {
        if outcome.is_err() && core::mem::replace(&mut self.reported, true) {
            return Ok(());
        }
        outcome
    }
}

/// A relation wants no notes: its links end in the despawn itself.
impl Observer for Store {
    fn wants(&self, component: &TypeInfo) -> bool {
        matches!(&self.source, Source::Rule(matcher) if matcher.wants(component))
    }

    fn wants_entities(&self) -> bool {
        matches!(&self.source, Source::Rule(matcher) if matcher.wants_entities())
    }

    fn note(&mut self, entity: Entity, component: Option<ComponentId>) {
        if let Source::Rule(matcher) = &mut self.source {
            matcher.note(entity, component);
        }
    }

    fn settle(&mut self, storage: &Storage, asked: &[TypeId]) -> Result<(), Error> {
        // A system that outlived the restore names the type again by running.
        self.dormant = self.dormant && !asked.contains(&self.rules.value.id());
        // SAFETY: observers settle while the world is borrowed mutably.
        let outcome = unsafe { self.catch_up(storage) };
        if outcome.is_ok() || !asked.iter().any(|ty| self.rules.value.answers_to(*ty)) {
            return Ok(());
        }
        self.once_a_run(outcome)
    }

    fn shrink_to_fit(&mut self, storage: &Storage) {
        let edges = &mut self.edges;
        match &mut self.source {
            Source::Rule(matcher) if !self.dormant => matcher.shrink_to_fit(edges, storage),
            Source::Rule(_) => {}
            Source::Hand(table) => table.shrink_to_fit(edges),
        }
    }

    fn end_run(&mut self) {
        self.reported = false;
        self.edges.end_run();
    }

    fn end_frame(&mut self, failures: &mut Vec<Failure>) {
        self.edges.end_frame((self.rules.value.name)(), failures);
    }
}

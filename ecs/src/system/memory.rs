//! What a function remembers of its earlier runs.

use super::membership::Tracker;
use crate::plan::access::Term;
use crate::query::filter::Ticks;
use crate::query::matches::Sight;
use crate::query::owed::{Owed, Watch};
use crate::storage::stamps::Tick;
use crate::storage::value::ValueType;
use crate::world::event::Cursor;
use crate::world::{World, WorldId};

/// All of a function's state that decides its future, in a form that does not depend on its types.
/// Its parameters keep only caches, and handles to what is here.
#[repr(C)]
pub struct Memory {
    /// Its last completed run.
    pub(crate) since: Tick,
    world: WorldId,
    pub(crate) owed: Owed,
    /// One for each reader of events or pairs.
    pub(crate) cursors: Vec<Cursor>,
    /// One for each `Entered` or `Left`.
    pub(crate) trackers: Vec<Tracker>,
    /// The resources that it cannot do without, where no solver keeps them from being removed.
    pub(super) unclaimed: Vec<&'static ValueType>,
}

impl Memory {
    pub(super) fn new(world: &World) -> Self {
        Self {
            world: world.id.clone(),
            since: Tick::NEVER,
            owed: Owed::default(),
            cursors: Vec::new(),
            trackers: Vec::new(),
            unclaimed: Vec::new(),
        }
    }

    /// Starts the records that the change filters in `filter` need.
    pub(crate) fn watch(&mut self, world: &mut World, filter: &Term) {
        match filter {
            Term::Changed(data, change) => self.owed.watch(world, Watch::Of(data.ty.id, *change)),
            Term::Reactive => self.owed.watch(world, Watch::Inserts),
            Term::All(inner) | Term::Any(inner) => {
                inner.iter().for_each(|filter| self.watch(world, filter))
            }
            _ => {}
        }
    }

    /// The clock of a query. One that sees disabled entities is owed nothing.
    #[inline(always)]
    pub(crate) fn ticks(&self, now: Tick, sight: Sight) -> Ticks<'_> {
        Ticks {
            since: self.since,
            now,
            owed: self.owed.if_any().filter(|_| sight == Sight::Enabled),
        }
    }

    pub(super) fn is_for(&self, world: &World) -> bool {
        self.world == world.id
    }

    /// Whether [`begin`](Self::begin) and [`end`](Self::end) have more to do than to note the time.
    pub(super) fn is_busy(&self) -> bool {
        self.owed.is_watching() || !self.trackers.is_empty()
    }

    pub(super) fn begin(&mut self, world: &World) {
        self.trackers
            .iter_mut()
            .for_each(|tracker| tracker.look(world));
    }

    /// Ends a run that was neither skipped nor cut short by a panic.
    pub(super) fn end(&mut self, world: &World, now: Tick) {
        if self.owed.is_watching() && self.is_for(world) {
            self.owed.end_run(world, self.since, now);
        }
        self.trackers.iter_mut().for_each(Tracker::commit);
    }
}

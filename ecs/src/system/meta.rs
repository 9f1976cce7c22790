//! What a function remembers of its earlier runs.

use core::any::TypeId;
use std::sync::Arc;

use super::effects::{EffectId, Effects};
use super::locals::LocalValues;
use super::mailbox::Mailbox;
use super::param::membership::TrackerSlot;
use crate::meta::term::Term;
use crate::meta::type_info::TypeInfo;
use crate::query::filter::SystemTicks;
use crate::query::missed_changes::MissedChanges;
use crate::query::state::DisabledPolicy;
use crate::storage::ticks::Tick;
use crate::world::cell::UnsafeWorldCell;
use crate::world::cursor::Cursor;
use crate::world::event_cursor::Mark;
use crate::world::resource::Claim;
use crate::world::resource_changes::Rewritten;
use crate::world::{World, WorldId};

/// The state of a function's parameters that decides its future, in a form that does not depend on its
/// types. The parameters keep only caches, and handles to what is here.
#[repr(C)]
pub struct SystemMeta {
    /// The tick of the function's last completed run.
    pub(crate) since: Tick,
    /// The number of runs that were not skipped.
    pub(crate) runs: u64,
    pub(super) world: WorldId,
    pub(crate) missed: MissedChanges,
    /// One for each reader of events, pairs or removals.
    pub(crate) cursors: Vec<Arc<Cursor>>,
    /// One for each `any_event`.
    pub(super) marks: Vec<Mark>,
    /// Whether it takes a `Random`, to which alone `runs` matters.
    pub(super) draws: bool,
    /// The tuples, and contracts of tuples, that the function names.
    pub(crate) tuples: Vec<TypeId>,
    /// For each `Lookup` or `Near`, what brings its index up to date where no plan does.
    pub(crate) indexes: Vec<fn(&mut World)>,
    /// One for each `Entered` or `Left`.
    pub(super) trackers: Vec<TrackerSlot>,
    /// One for each `Res` or `ResMut`.
    pub(super) rewritten: Vec<Arc<Rewritten>>,
    pub(super) locals: LocalValues,
    pub(super) effects: Effects,
    /// That of the function's `Inbox`.
    pub(super) mailbox: Option<EffectId<Mailbox>>,
    /// The resources that the function requires, if no solver keeps them from being removed.
    pub(super) unclaimed: Vec<&'static TypeInfo>,
}

impl SystemMeta {
    pub(super) fn new(world: &World) -> Self {
        Self {
            world: world.id.clone(),
            since: Tick::NEVER,
            missed: MissedChanges::default(),
            cursors: Vec::new(),
            marks: Vec::new(),
            draws: false,
            tuples: Vec::new(),
            indexes: Vec::new(),
            trackers: Vec::new(),
            rewritten: Vec::new(),
            runs: 0,
            locals: LocalValues::default(),
            effects: Effects::default(),
            mailbox: None,
            unclaimed: Vec::new(),
        }
    }

    /// Starts the records that the change filters in `filter` need.
    pub(crate) fn watch(&mut self, world: &mut World, filter: &Term, solver: Option<&Claim>) {
        filter.for_each_leaf(&mut |leaf| match *leaf {
            Term::Changed(data, change) => self.missed.watch(world, Some((data, change)), solver),
            Term::Reactive => self.missed.watch(world, None, solver),
            _ => {}
        });
    }

    /// What the change filters of a query compare with.
    #[inline(always)]
    pub(crate) fn ticks(&self, now: Tick, policy: DisabledPolicy) -> SystemTicks<'_> {
        SystemTicks {
            since: self.since,
            now,
            missed: self.missed.missed(policy),
        }
    }

    pub(super) fn is_for(&self, world: UnsafeWorldCell<'_>) -> bool {
        self.world == *world.id()
    }

    /// Whether the function has a change filter, `Entered` or `Left`. Only then do
    /// [`begin`](Self::begin) and [`end`](Self::end) have work to do.
    pub(super) fn tracks_changes(&self) -> bool {
        self.missed.is_watching() || !self.trackers.is_empty()
    }

    /// # Safety
    /// A run of the function's world is in progress.
    pub(super) unsafe fn begin(&mut self, world: UnsafeWorldCell<'_>) {
        self.missed.begin_run();
        for slot in &self.trackers {
            // SAFETY: `&mut self` bars the function's items, and the world shrinks no buffer in a run.
            unsafe { slot.tracker.write() }.update(world);
        }
    }

    /// Ends a run that was neither skipped nor cut short by a panic.
    ///
    /// # Safety
    /// A run of the function's world is in progress.
    pub(super) unsafe fn end(&mut self, world: UnsafeWorldCell<'_>, now: Tick) {
        if self.missed.is_watching() && self.is_for(world) {
            self.missed.end_run(world.storage(), self.since..now);
        }
        for slot in &self.trackers {
            // SAFETY: `&mut self` bars the function's items, and the world shrinks no buffer in a run.
            unsafe { slot.tracker.write() }.commit();
        }
    }
}

//! Changes that a function must be shown although their ticks are older than its last run.
//!
//! There are two kinds: changes to entities that were disabled when it ran, and values that another
//! solver's restore has put back.

use core::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::state::{DisabledPolicy, TableList};
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::saved_name::SavedName;
use crate::meta::term::Change;
use crate::storage::Storage;
use crate::storage::fetch::Row;
use crate::storage::ticks::Tick;
use crate::storage::ticks::changed_rows::ChangedRows;
use crate::storage::watch::Watch;
use crate::world::World;
use crate::world::resource::Claim;
use crate::world::rewrites::Rewrites;
use crate::world::structure::disable::Disabled;

/// The missed changes that one query must pass.
#[derive(Clone, Default)]
pub struct Missed {
    /// The set is never iterated for a result, so its order decides nothing.
    changes: FxHashSet<(Watch, Entity)>,
    /// Set after a restore, since the maximum ticks of the chunks do not lead to its changes.
    pub(super) needs_full_scan: bool,
}

impl Missed {
    pub(super) fn contains(&self, watch: Watch, entity: Entity) -> bool {
        self.changes.contains(&(watch, entity))
    }
}

/// A component or a contract with one kind of change, or `None` for the insertion of any.
type Subject = Option<(&'static Data, Change)>;

/// What one filter has missed, as a snapshot or a save holds it.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedMissed {
    of: Option<(SavedName, Change)>,
    enabled: Vec<Entity>,
    all: Vec<Entity>,
}

/// The changes that the queries of one function must pass.
#[derive(Clone, Default)]
pub(crate) struct MissedSets {
    /// For queries that leave disabled entities out.
    enabled: Missed,
    /// For queries that include disabled entities, and so miss only restores.
    all: Missed,
}

impl MissedSets {
    fn add_rewrites(&mut self, watch: Watch, entities: &FxHashSet<Entity>) {
        for missed in [&mut self.enabled, &mut self.all] {
            missed
                .changes
                .extend(entities.iter().map(|it| (watch, *it)));
            missed.needs_full_scan = true;
        }
    }
}

/// The changes that one function has missed.
#[derive(Default)]
pub(crate) struct MissedChanges {
    watches: Vec<Arc<Rewrites>>,
    /// For each of `watches`.
    subjects: Vec<Subject>,
    missed: MissedSets,
    /// For each run that [`note_hidden`](Self::note_hidden) has not yet handled, the range from the
    /// tick of the previous run to its own.
    runs: Vec<Range<Tick>>,
    hidden: TableList,
    /// The storage's count of exposures, and the number of changes, after the last pruning.
    pruned_at: (u64, usize),
}

impl MissedChanges {
    /// Makes the world record such changes, and keeps track of them here.
    pub(crate) fn watch(&mut self, world: &mut World, subject: Subject, solver: Option<&Claim>) {
        let watch = subject.map_or(Watch::Inserts, |(data, change)| {
            Watch::Of(data.ty.id, change)
        });
        if self.watches.iter().all(|known| known.watch != watch) {
            self.watches.push(world.watch(watch, solver));
            self.subjects.push(subject);
        }
    }

    #[inline]
    pub(crate) fn is_watching(&self) -> bool {
        !self.watches.is_empty()
    }

    #[inline]
    pub(crate) fn missed(&self, policy: DisabledPolicy) -> Option<&Missed> {
        let missed = match policy {
            DisabledPolicy::Enabled => &self.missed.enabled,
            DisabledPolicy::All => &self.missed.all,
        };
        (!missed.changes.is_empty()).then_some(missed)
    }

    /// Takes in what restores have changed since the last run.
    pub(crate) fn begin_run(&mut self) {
        for rewrites in &self.watches {
            if let Some(entities) = rewrites.take() {
                self.missed.add_rewrites(rewrites.watch, &entities);
            }
        }
    }

    /// Ends a run that saw the changes in `ticks` on every visible entity. It reads only structure.
    pub(crate) fn end_run(&mut self, storage: &Storage, ticks: Range<Tick>) {
        let MissedSets { enabled, all } = &mut self.missed;
        if core::mem::take(&mut enabled.needs_full_scan)
            || storage.exposures() != self.pruned_at.0
            || enabled.changes.len() > 2 * self.pruned_at.1
        {
            let is_disabled = |row: Row<'_>| row.table.has::<Disabled>();
            (enabled.changes)
                .retain(|(_, entity)| Row::of(storage, *entity).is_some_and(is_disabled));
            enabled.changes.shrink_to(2 * enabled.changes.len() + 1024);
            self.pruned_at = (storage.exposures(), enabled.changes.len());
            *all = Missed::default();
        }
        self.runs.push(ticks);
    }

    /// Notes the changes to disabled entities that the latest runs could not see.
    ///
    /// This reads ticks outside the function's filters, which the plan does not grant it. So it waits
    /// until no job is running, and takes the world mutably to prove that.
    pub(crate) fn note_hidden(&mut self, world: &mut World) {
        let storage = &world.storage;
        for ticks in self.runs.drain(..) {
            (self.hidden).refresh(storage, &mut |table| table.has::<Disabled>());
            let hidden = self.hidden.ids().iter().map(|id| &storage.table(*id).rows);
            if hidden.clone().all(|rows| rows.len() == 0) {
                return;
            }
            for rows in hidden.chain(storage.sparse_sets().iter().map(|set| set.rows())) {
                let watches = self.watches.iter().map(|it| it.watch);
                for (watch, stamps) in
                    watches.flat_map(|it| it.stamps(rows).map(move |of| (it, of)))
                {
                    for row in ChangedRows::new(stamps, 0..rows.len(), ticks.start) {
                        let entity = rows.entities()[row];
                        if stamps.get(row) < ticks.end && world.has::<Disabled>(entity) {
                            self.missed.enabled.changes.insert((watch, entity));
                        }
                    }
                }
            }
        }
    }

    pub(crate) fn save(&self) -> Vec<SavedMissed> {
        let save = |(rewrites, subject): (&Arc<Rewrites>, &Subject)| {
            let rewritten = rewrites.peek().unwrap_or_default();
            let [enabled, all] = [&self.missed.enabled, &self.missed.all].map(|missed| {
                let own = missed
                    .changes
                    .iter()
                    .filter(|(watch, _)| *watch == rewrites.watch);
                let mut entities: Vec<_> =
                    own.map(|(_, it)| it).chain(&rewritten).copied().collect();
                entities.sort_unstable();
                entities.dedup();
                entities
            });
            let of = subject.map(|(data, change)| (SavedName::Data(data), change));
            (enabled.len() + all.len() > 0).then_some(SavedMissed { of, enabled, all })
        };
        self.watches
            .iter()
            .zip(&self.subjects)
            .filter_map(save)
            .collect()
    }

    /// What its own filters have missed, of all that is in `saved`.
    pub(crate) fn revive(&self, saved: &[SavedMissed]) -> MissedSets {
        let mut sets = MissedSets::default();
        for (rewrites, subject) in self.watches.iter().zip(&self.subjects) {
            let own = saved.iter().find(|it| match (&it.of, subject) {
                (Some((name, saved)), Some((data, own))) => saved == own && name.is(data.ty),
                (saved, own) => saved.is_none() && own.is_none(),
            });
            let Some(own) = own else { continue };
            for (set, entities) in [(&mut sets.enabled, &own.enabled), (&mut sets.all, &own.all)] {
                set.changes
                    .extend(entities.iter().map(|it| (rewrites.watch, *it)));
                set.needs_full_scan = true;
            }
        }
        sets
    }

    pub(crate) fn restore(&mut self, saved: MissedSets) {
        self.watches.iter().for_each(|it| drop(it.take()));
        self.missed = saved;
    }
}

//! What one function remembers, as a snapshot or a save holds it.

use std::borrow::Cow;

use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::saved_name::SavedName;
use crate::meta::system::SystemDesc;
use crate::query::missed_changes::{MissedSets, SavedMissed};
use crate::storage::boxed::Boxed;
use crate::storage::loader::{Loader, Pairing};
use crate::storage::paged::Paged;
use crate::storage::saver::{Purpose, SavedTick, Saver, ValuesId};
use crate::storage::ticks::Tick;
use crate::storage::value_runs::{Holder, ValueRuns};
use crate::system::meta::SystemMeta;
use crate::world::World;
use crate::world::log::saved::{ReaderId, ReaderIds, RestoredReaders};

/// The default is that of a function which has never run.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SavedFunction {
    pub(super) method: Cow<'static, str>,
    /// It is 0 unless the function takes a `Random`.
    pub(super) runs: u64,
    pub(super) locals: Vec<(String, ValuesId)>,
    pub(super) seen: Seen,
}

/// How far a function has followed the world.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Seen {
    pub(super) since: SavedTick,
    pub(super) rewritten: Vec<SavedTick>,
    pub(super) readers: Vec<ReaderId>,
    marks: Vec<(SavedName, u64)>,
    missed: Vec<SavedMissed>,
    trackers: Vec<SavedTracker>,
}

/// An `Entered` or a `Left`, which goes by the types in its filter.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedTracker {
    filter: Vec<SavedName>,
    members: Vec<Entity>,
}

/// Its lists follow those of the function that it was revived for.
pub(super) struct RevivedFunction {
    runs: u64,
    /// `None` for one that stays as it is.
    locals: Vec<Option<Boxed>>,
    since: Tick,
    rewritten: Vec<Tick>,
    readers: Vec<ReaderId>,
    marks: Vec<(SavedName, u64)>,
    missed: MissedSets,
    members: Vec<Paged<Option<Entity>>>,
}

impl SavedFunction {
    pub(super) fn of(
        meta: &SystemMeta,
        (system, method): (&'static SystemDesc, &'static str),
        world: &World,
        saver: &mut Saver<'_>,
        ids: &mut ReaderIds,
    ) -> Result<Self, Error> {
        let SystemMeta {
            since,
            runs,
            draws,
            locals,
            missed,
            cursors,
            marks,
            trackers,
            rewritten,
            // The others follow from the function's parameters, or are empty between runs.
            world: _,
            tuples: _,
            indexes: _,
            effects: _,
            mailbox: _,
            unclaimed: _,
        } = meta;
        let mut saved = Vec::new();
        for slot in &locals.slots {
            let ty = locals.type_of(slot, saver.purpose == Purpose::Copy);
            let id = saver.values(ValueRuns::of_boxed(
                ty,
                &slot.value,
                Holder::Local(system, &slot.name),
            ))?;
            saved.extend(id.map(|id| (slot.name.clone(), id)));
        }
        let readers = cursors.iter().map(|it| ids.add(it)).collect();
        let trackers = trackers.iter().map(|it| SavedTracker {
            filter: it.named.iter().map(|it| SavedName::Data(it)).collect(),
            members: it.members(world),
        });
        Ok(Self {
            method: method.into(),
            runs: if *draws { *runs } else { 0 },
            locals: saved,
            seen: saver.record(|| Seen {
                since: saver.tick(*since),
                rewritten: rewritten.iter().map(|it| saver.tick(it.get())).collect(),
                readers,
                marks: marks
                    .iter()
                    .map(|it| (SavedName::Data(it.event), it.get()))
                    .collect(),
                missed: missed.save(),
                trackers: trackers.collect(),
            }),
        })
    }

    /// Whether a checksum has nothing to take from it.
    pub(super) fn is_blank(&self) -> bool {
        self.runs == 0 && self.locals.is_empty()
    }

    /// Notes the locals at the `unused` positions as unknown.
    pub(super) fn pass_over(
        &self,
        system: &SavedName,
        unused: impl Iterator<Item = usize>,
        loader: &mut Loader<'_>,
    ) {
        unused.for_each(|it| loader.pass_over(format_args!("{system}.{}", self.locals[it].0)));
    }

    pub(super) fn revive(
        self,
        meta: &SystemMeta,
        system: &'static SystemDesc,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedFunction, Error> {
        let locals = self.revive_locals(meta, system, loader)?;
        let Seen {
            since,
            rewritten,
            readers,
            marks,
            missed,
            trackers,
        } = self.seen;
        let pairing = Pairing::new(meta.trackers.len(), trackers.len(), |own, saved| {
            let (own, saved) = (&meta.trackers[own].named, &trackers[saved].filter);
            own.len() == saved.len() && own.iter().zip(saved).all(|(own, name)| name.is(own.ty))
        });
        let mut members = Vec::new();
        for found in pairing.found {
            let entities = found.map_or(&[][..], |it| &trackers[it].members);
            loader.check_spread(entities.iter().copied())?;
            let set: &mut Paged<_> = members.push_mut(Paged::default());
            entities
                .iter()
                .for_each(|it| *set.get_mut(it.index()) = Some(*it));
        }
        Ok(RevivedFunction {
            runs: self.runs,
            locals,
            since: loader.tick(since),
            rewritten: rewritten.into_iter().map(|it| loader.tick(it)).collect(),
            readers,
            marks,
            missed: meta.missed.revive(&missed),
            members,
        })
    }

    /// A local goes by its name. If as many names are new as are gone, they count as renamed.
    fn revive_locals(
        &self,
        meta: &SystemMeta,
        system: &'static SystemDesc,
        loader: &mut Loader<'_>,
    ) -> Result<Vec<Option<Boxed>>, Error> {
        let slots = &meta.locals.slots;
        if system.transient && loader.is_file() {
            return Ok(Vec::new());
        }
        let pairing = Pairing::new(slots.len(), self.locals.len(), |own, saved| {
            slots[own].name == self.locals[saved].0
        });
        let pairing = pairing.or(|_, _| slots.len() == self.locals.len());
        self.pass_over(&SavedName::System(system.ty), pairing.left_over(), loader);
        let revive =
            |(slot, found): (_, &Option<usize>)| {
                let value = loader.take_one(
                    found.map(|it| self.locals[it].1),
                    meta.locals.type_of(slot, false),
                )?;
                Ok(value
                    .or_else(|| (!system.transient).then(|| Boxed::default_of(slot.value.ty()))?))
            };
        slots.iter().zip(&pairing.found).map(revive).collect()
    }
}

impl RevivedFunction {
    /// Follows a restore of `world`. It runs no user code, and keeps the old locals.
    pub(super) fn restore(
        &mut self,
        meta: &mut SystemMeta,
        world: &mut World,
        readers: &mut RestoredReaders,
    ) {
        (meta.since, meta.runs) = (self.since, self.runs);
        for (slot, value) in meta.locals.slots.iter_mut().zip(&mut self.locals) {
            value
                .iter_mut()
                .for_each(|value| slot.value.swap_values(value));
        }
        let mut ticks = self.rewritten.iter().copied();
        (meta.rewritten.iter()).for_each(|it| it.set(ticks.next().unwrap_or(Tick::NEVER)));
        let mut places: Vec<_> = self.readers.iter().map(|it| readers.take(*it)).collect();
        for cursor in &meta.cursors {
            (places.iter_mut()).find_map(|place| place.take_if(|it| cursor.replace(it)));
        }
        for mark in &meta.marks {
            let saved = self
                .marks
                .iter()
                .position(|(name, _)| name.is(mark.event.ty));
            mark.restore(saved.map(|it| self.marks.remove(it).1), world);
        }
        meta.missed.restore(core::mem::take(&mut self.missed));
        for (tracker, members) in meta.trackers.iter_mut().zip(self.members.drain(..)) {
            tracker.set_members(world, members);
        }
    }
}

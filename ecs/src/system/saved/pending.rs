//! The systems of `run_system` that a load has brought, and that the program has not named since.
//!
//! Their types are unknown until then. So their values stay encoded, and cursors with no system keep
//! their events back.

use std::sync::Arc;

use super::instance::{SavedInstance, SavedKept};
use crate::error::{Error, SaveError};
use crate::meta::key::Key;
use crate::meta::system::SystemDesc;
use crate::storage::encoded::Encoded;
use crate::storage::loader::{Kept, Loader};
use crate::storage::saver::{SavedTick, Saver, ValuesId};
use crate::storage::ticks::Tick;
use crate::system::instance::Instance;
use crate::system::names::bare_key;
use crate::world::World;
use crate::world::cursor::Cursor;
use crate::world::log::saved::{ReaderId, ReaderIds, RestoredReaders};

/// Invariant: the ids of values in `saved` are positions in `values`, and its ticks are the world's.
pub(in crate::system) struct Pending {
    saved: SavedKept,
    values: Vec<Arc<Encoded>>,
    readers: Vec<(ReaderId, Arc<Cursor>)>,
    most_pages: usize,
    is_lossy: bool,
}

/// All those of one world.
#[derive(Default)]
pub(in crate::system) struct PendingSystems(Vec<Pending>);

impl SavedInstance {
    fn values_mut(&mut self) -> impl Iterator<Item = &mut ValuesId> {
        let locals = self.functions.iter_mut().flat_map(|it| &mut it.locals);
        self.state.iter_mut().chain(locals.map(|(_, id)| id))
    }

    fn ticks_mut(&mut self) -> impl Iterator<Item = &mut SavedTick> {
        let seen = self.functions.iter_mut().map(|it| &mut it.seen);
        seen.flat_map(|it| it.rewritten.iter_mut().chain([&mut it.since]))
    }
}

impl Pending {
    pub(super) fn new(mut saved: SavedKept, loader: &mut Loader<'_>) -> Result<Self, Error> {
        let mut values = Vec::new();
        for id in saved.system.values_mut() {
            values.push(loader.take_encoded(*id)?);
            *id = ValuesId(values.len() as u32 - 1);
        }
        (saved.system.ticks_mut()).for_each(|it| *it = SavedTick::exactly(loader.tick(*it)));
        Ok(Self {
            saved,
            values,
            readers: Vec::new(),
            most_pages: loader.most_pages,
            is_lossy: loader.is_lossy,
        })
    }

    pub(super) fn order(&self) -> (Arc<str>, u128) {
        (self.saved.system.name.text(), self.saved.key)
    }

    pub(super) fn add_landmarks(&self, landmarks: &mut Vec<Tick>) {
        landmarks.extend(
            self.saved
                .system
                .functions
                .iter()
                .map(|it| it.seen.since.exact()),
        );
    }

    /// Describes it as it would describe itself, had it been named.
    pub(super) fn save(&self, saver: &mut Saver<'_>, ids: &mut ReaderIds) -> SavedKept {
        let mut saved = self.saved.clone();
        let system = &mut saved.system;
        (system.values_mut())
            .for_each(|id| *id = saver.keeper.keep_encoded(&self.values[id.0 as usize]));
        (system.ticks_mut()).for_each(|it| *it = saver.tick(it.exact()));
        let mut readers = self.readers.iter().peekable();
        for function in &mut system.functions {
            function.seen.readers.retain_mut(|id| {
                let cursor = readers.next_if(|(own, _)| own == id);
                cursor.map(|(_, cursor)| *id = ids.add(cursor)).is_some()
            });
            function.seen = saver.record(|| core::mem::take(&mut function.seen));
        }
        system.module = saver.record(|| core::mem::take(&mut system.module));
        system.active = saver.record(|| system.active);
        saved.key = saver.record(|| saved.key);
        saved.last_frame = saver.record(|| saved.last_frame);
        saved
    }
}

impl PendingSystems {
    pub(in crate::system) fn of(world: &World) -> &[Pending] {
        world.extensions.get::<Self>().map_or(&[], |it| &it.0)
    }

    pub(super) fn replace(world: &mut World, mut all: Vec<Pending>, readers: &mut RestoredReaders) {
        for pending in &mut all {
            let ids = pending
                .saved
                .system
                .functions
                .iter()
                .flat_map(|it| &it.seen.readers);
            pending.readers = ids
                .filter_map(|id| Some((*id, readers.take(*id)?)))
                .collect();
        }
        if !(all.is_empty() && Self::of(world).is_empty()) {
            world.extensions.get_or_insert_with(Self::default).0 = all;
        }
    }

    /// The position of what waits for `system`. One from another module counts only if it had no namesake.
    pub(in crate::system) fn find(world: &World, system: &SystemDesc) -> Option<usize> {
        let all = Self::of(world).iter().map(|it| &it.saved).enumerate();
        let mut named = all.filter(|(_, it)| it.system.name.is(system.ty));
        let same_module = named
            .clone()
            .find(|(_, it)| it.system.module == system.ty.module);
        let only = || named.next().filter(|_| named.next().is_none());
        let is_moved = |(_, it): &(_, &SavedKept)| {
            it.key == bare_key(system).0 || !system.ty.aliases.is_empty()
        };
        Some(same_module.or_else(|| { only }().filter(is_moved))?.0)
    }

    /// The key of the one at `position`.
    pub(in crate::system) fn key(world: &World, position: usize) -> Key {
        Key(Self::of(world)[position].saved.key)
    }

    pub(in crate::system) fn remove(world: &mut World, position: usize) -> Pending {
        world
            .extensions
            .get_or_insert_with(Self::default)
            .0
            .remove(position)
    }

    /// Gives a new `instance` what waits at `position`. If that fails, it goes on waiting.
    pub(in crate::system) fn take_up(
        world: &mut World,
        position: usize,
        instance: &mut Instance,
    ) -> Result<(), Error> {
        let pending = &Self::of(world)[position];
        let values = pending.values.iter().cloned().map(Kept::Encoded).collect();
        let mut loader = Loader::resumed(values, pending.most_pages);
        let mut revived = pending.saved.system.clone().revive(instance, &mut loader)?;
        if !pending.is_lossy && !loader.unknown.is_empty() {
            return Err(SaveError::unknown(loader.unknown).into());
        }
        let pending = Self::remove(world, position);
        instance.restore(
            &mut revived,
            world,
            &mut pending.readers.into_iter().collect(),
        );
        instance.last_frame = pending.saved.last_frame;
        Ok(())
    }
}

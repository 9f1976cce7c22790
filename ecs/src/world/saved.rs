//! A world, as a snapshot holds it.
//!
//! A restore has three steps, so that a panic in user code never leaves it half done: new values are
//! cloned from the saved ones, they are swapped in, and the old ones are dropped.

use core::any::Any;

use super::World;
use super::frames::FrameCount;
use super::log::SavedLog;
use super::resource::{Claim, SavedResources};
use super::states::SavedStates;
use super::structure::edges::TableEdges;
use crate::error::Error;
use crate::storage::blob_vec::BlobVec;
use crate::storage::saved::{RevivedStorage, SavedStorage};

/// What an [`Observer`](super::observer::Observer) leaves in a snapshot.
pub(crate) trait Saved: Send + Sync {
    /// Makes what its `restore` takes. This is where `Clone` and `Default` run.
    fn revive(&self) -> Box<dyn Any>;
}

/// All of a world but the systems that it keeps.
pub(crate) struct SavedWorld {
    storage: SavedStorage,
    resources: SavedResources,
    states: SavedStates,
    events: Vec<SavedLog<BlobVec>>,
    observers: Vec<Option<Box<dyn Saved>>>,
    frames_ended: FrameCount,
    seed: u64,
}

/// The values that one restore puts in place.
pub(crate) struct RevivedWorld<'s> {
    saved: &'s SavedWorld,
    storage: RevivedStorage<'s>,
    resources: SavedResources,
    states: SavedStates,
    events: Vec<SavedLog<BlobVec>>,
    observers: Vec<Option<Box<dyn Any>>>,
}

impl SavedWorld {
    pub(crate) fn revive(&self) -> RevivedWorld<'_> {
        RevivedWorld {
            saved: self,
            storage: self.storage.revive(),
            resources: self.resources.clone(),
            states: self.states.clone(),
            events: self
                .events
                .iter()
                .map(|log| log.with_items(log.items.duplicate()))
                .collect(),
            observers: self
                .observers
                .iter()
                .map(|it| it.as_deref().map(Saved::revive))
                .collect(),
        }
    }

    pub(crate) fn entities(&self) -> usize {
        self.storage.len()
    }
}

impl World {
    pub(crate) fn save(&self) -> Result<SavedWorld, Error> {
        // SAFETY: no job that writes a value runs beside a `&World`. A job with `Commands` may, but it
        // writes only the allocator, under its lock.
        unsafe {
            Ok(SavedWorld {
                resources: self.resources.save(self.storage.now())?,
                states: self.states.save()?,
                events: self.events.save()?,
                storage: self.storage.save()?,
                observers: self.observers.save()?,
                frames_ended: self.frames_ended,
                seed: self.seed,
            })
        }
    }

    /// Goes back to a snapshot of the solver with this claim. Runs no user code, and gives the values that it displaced.
    ///
    /// # Safety
    /// `revived` came from this world.
    #[must_use = "dropping it runs user code"]
    pub(crate) unsafe fn restore(
        &mut self,
        revived: RevivedWorld<'_>,
        solver: &Claim,
    ) -> impl Sized + use<> {
        let RevivedWorld {
            saved,
            storage,
            resources,
            states,
            events,
            observers,
        } = revived;
        self.rewrites
            .announce_restore(&self.storage, &saved.storage, solver);
        (self.frames_ended, self.seed) = (saved.frames_ended, saved.seed);
        self.edges = TableEdges::default();
        // SAFETY: `revived` is of this world, and the table edges, which alone keep plans, are reset.
        let rows = unsafe { self.storage.restore(storage) };
        let resources = self.resources.restore(resources, self.storage.now());
        let mut events = events.into_iter();
        let events: Vec<_> = self
            .events
            .iter_mut()
            .map(|log| log.restore(events.next()))
            .collect();
        let observers = self.observers.restore(observers, &self.storage);
        (
            rows,
            resources,
            self.states.restore(states),
            events,
            observers,
            self.hooks.take_pending(),
        )
    }
}

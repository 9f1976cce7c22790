//! A world, as a snapshot or a save holds it.

#[cfg(feature = "serde")]
pub(crate) mod staging;

use super::World;
use super::component::{Component, ComponentInfo, managed};
use super::event::saved::{RevivedEvents, SavedEvents};
use super::frames::FrameCount;
use super::log::saved::{ReaderIds, RestoredReaders};
use super::removals::SavedRemovals;
use super::resource::{Claim, Resource, RevivedResources, SavedResource};
use super::states::StateInfo;
use super::states::saved::{RevivedStates, SavedStates};
use super::structure::edges::TableEdges;
use super::time::Time;
use crate::error::Error;
use crate::meta::data::Namespace;
use crate::storage::loader::{Loader, check};
use crate::storage::rows::saved::{RevivedRows, SavedRows};
use crate::storage::saved::{Place, RevivedStorage, SavedStorage};
use crate::storage::saver::Saver;
use crate::storage::{ComponentId, Storage};

/// What a sparse set holds while it only keeps a place. No entity has one.
#[derive(Debug)]
struct StandIn;

managed!(StandIn, |_| StandIn, (), |_| (), |()| StandIn);

/// All of a world but its entities, its pairs and the systems that it keeps.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedWorld {
    resources: Vec<SavedResource>,
    states: SavedStates,
    events: Vec<SavedEvents>,
    removals: Vec<SavedRemovals>,
    frames_ended: FrameCount,
    seed: u64,
}

/// The entities that one restore puts in place.
pub(crate) enum RevivedEntities {
    Trusted(RevivedStorage),
    /// Those of a file, in a world of their own.
    #[cfg(feature = "serde")]
    Staged(Box<World>),
}

impl RevivedEntities {
    /// A storage that has met their components, and for a file holds them.
    pub(crate) fn storage<'a>(&'a self, world: &'a World) -> &'a Storage {
        match self {
            Self::Trusted(_) => &world.storage,
            #[cfg(feature = "serde")]
            Self::Staged(staged) => &staged.storage,
        }
    }
}

/// The rest of what one restore puts in place.
pub(crate) struct RevivedWorld {
    resources: RevivedResources,
    states: RevivedStates,
    events: RevivedEvents,
    removals: Vec<SavedRemovals>,
    frames_ended: FrameCount,
    seed: u64,
    is_snapshot: bool,
}

impl World {
    /// `readers` are those of the systems that are described.
    pub(crate) fn save(
        &self,
        saver: &mut Saver<'_>,
        readers: &ReaderIds,
    ) -> Result<(SavedStorage, SavedWorld), Error> {
        let Self {
            storage,
            resources,
            states,
            events,
            frames_ended,
            seed,
            // Their own layers describe the systems, and the observers that are no caches.
            systems: _,
            observers: _,
            // The others are caches, say what the world has met, or last only for one call.
            id: _,
            components: _,
            edges: _,
            queries: _,
            buffers: _,
            hooks: _,
            run_depth: _,
            rewrites: _,
            extensions: _,
            link_upkeep: _,
        } = self;
        // SAFETY: no job that writes a value runs beside a `&World`. A job with `Commands` may, but it
        // writes only the allocator, under its lock.
        unsafe {
            let world = SavedWorld {
                resources: resources.save(saver)?,
                states: states.save(saver)?,
                events: events.save(saver, readers)?,
                removals: saver.record(|| self.save_removals(saver, readers)),
                frames_ended: saver.record(|| *frames_ended),
                seed: *seed,
            };
            Ok((storage.save(saver)?, world))
        }
    }

    /// A new world that has met the same components, in the same order.
    pub(crate) fn with_same_components(&self) -> Self {
        let mut world = Self::new();
        self.components
            .iter()
            .for_each(|info| _ = world.component_id(info));
        world
    }

    /// Revives the entities of a snapshot or a fork.
    pub(crate) fn revive_entities(
        saved: SavedStorage,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedEntities, Error> {
        let now = loader.now();
        let mut revive = |rows: SavedRows| {
            let find = |name| {
                Some(
                    &loader
                        .find(Namespace::Component, name)?
                        .info::<ComponentInfo>()?
                        .value,
                )
            };
            let types: Vec<_> = rows.columns.iter().map(|it| find(&it.name)).collect();
            match types.iter().all(Option::is_some) {
                true => rows.revive(&types, loader).map(Place::Rows),
                false => Ok(Place::Awaited(
                    rows.columns.iter().map(|it| it.name.text()).collect(),
                )),
            }
        };
        Ok(RevivedEntities::Trusted(RevivedStorage {
            tables: saved
                .tables
                .into_iter()
                .map(&mut revive)
                .collect::<Result<_, Error>>()?,
            sparse: saved
                .sparse
                .into_iter()
                .map(&mut revive)
                .collect::<Result<_, Error>>()?,
            free_ids: saved.free_ids,
            now,
        }))
    }

    /// Checks and builds the entities of a file.
    #[cfg(feature = "serde")]
    pub(crate) fn stage_entities(
        &self,
        saved: SavedStorage,
        required: staging::Required<'_>,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedEntities, Error> {
        Ok(RevivedEntities::Staged(Box::new(
            self.stage(saved, required, loader)?,
        )))
    }

    pub(crate) fn revive(
        &mut self,
        saved: SavedWorld,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedWorld, Error> {
        let resources = RevivedResources::of(saved.resources, loader)?;
        check(
            resources.types().any(|it| it.id() == Time::VALUE.id()),
            "it has no `Time`",
        )?;
        Ok(RevivedWorld {
            resources,
            states: saved.states.revive(loader)?,
            events: self.events.revive(saved.events, loader)?,
            removals: SavedRemovals::revive(saved.removals, loader)?,
            frames_ended: saved.frames_ended,
            seed: saved.seed,
            is_snapshot: loader.is_snapshot(),
        })
    }

    fn meet_all(&mut self, rows: &RevivedRows) {
        for ty in rows.types() {
            self.component_id(ty.data.info().expect("a column holds components"));
        }
    }

    /// Meets the components of `revived`, and gives the one that awaited sets hold, if there are any.
    fn meet_places(&mut self, revived: &RevivedStorage) -> Option<ComponentId> {
        for place in revived.tables.iter().chain(&revived.sparse) {
            if let Place::Rows(rows) = place {
                self.meet_all(rows);
            }
        }
        let awaits = revived
            .sparse
            .iter()
            .any(|it| matches!(it, Place::Awaited(_)));
        awaits.then(|| self.component_id(StandIn::INFO))
    }

    /// Makes the world keep the states of `revived`. That runs the `Default` of each that is new to it.
    pub(crate) fn meet_states(&mut self, revived: &RevivedWorld) {
        for info in revived
            .states
            .all()
            .chain(revived.resources.types().filter_map(StateInfo::of))
        {
            if !self.states.contains(info) {
                self.add_state(info);
            }
        }
    }

    /// Goes to what was revived for this world, whose states it has met. It runs no user code, and gives
    /// the values that it displaced. `solver` is the claim of the solver that goes with it.
    ///
    /// # Safety
    /// `entities` is the unchanged description of a storage, unless it is staged. Then this world staged
    /// it, and has met no component since.
    #[must_use = "dropping it runs user code"]
    pub(crate) unsafe fn restore(
        &mut self,
        entities: RevivedEntities,
        revived: RevivedWorld,
        solver: &Claim,
        readers: &mut RestoredReaders,
    ) -> impl Sized + use<> {
        let rows: (Option<_>, Option<Storage>) = match entities {
            RevivedEntities::Trusted(rows) => {
                let stand_in = self.meet_places(&rows);
                self.rewrites.announce_restore(&self.storage, &rows, solver);
                // SAFETY: the caller vouches for the rows, and the table edges, which alone keep plans, are reset below.
                (
                    Some(unsafe { self.storage.restore(rows, stand_in, revived.is_snapshot) }),
                    None,
                )
            }
            #[cfg(feature = "serde")]
            RevivedEntities::Staged(staged) => {
                staged
                    .components
                    .iter()
                    .for_each(|info| _ = self.component_id(info));
                // SAFETY: the table edges, which alone keep plans, are reset below.
                (None, Some(unsafe { self.storage.adopt(staged.storage) }))
            }
        };
        self.edges = TableEdges::default();
        (self.frames_ended, self.seed) = (revived.frames_ended, revived.seed);
        self.observers
            .iter_mut()
            .for_each(|(_, it)| it.follow_restore());
        self.restore_removals(revived.removals, readers);
        (
            rows,
            self.resources
                .restore(revived.resources, self.storage.now()),
            self.restore_states(revived.states),
            self.events.restore(revived.events, readers),
            self.hooks.take_pending(),
        )
    }
}

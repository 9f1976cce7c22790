//! The one description of a world with its solver, from which snapshots, forks, saves and checksums are made.

use crate::error::Error;
use crate::pairs::saved::{RevivedStores, SavedStore};
use crate::solver::saved::{RevivedSolver, SavedSolver};
use crate::solver::state::ScheduleState;
use crate::storage::loader::Loader;
use crate::storage::saved::SavedStorage;
use crate::storage::saver::{HAS_FILES, Keeper, Purpose, Saver};
use crate::system::saved::instance::SavedKept;
use crate::system::saved::kept::RevivedSystems;
use crate::world::World;
use crate::world::log::saved::{ReaderIds, RestoredReaders};
use crate::world::saved::{RevivedEntities, RevivedWorld, SavedWorld};

/// All that decides the future of a world under a solver, but for the values of users, which a
/// [`Keeper`] has.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Image {
    pub(crate) storage: SavedStorage,
    world: SavedWorld,
    pairs: Vec<SavedStore>,
    solver: SavedSolver,
    /// Those of `run_system`.
    systems: Vec<SavedKept>,
}

/// An image that is ready to be restored, in the world and the solver that it was revived for.
pub(crate) struct Revived {
    entities: RevivedEntities,
    world: RevivedWorld,
    pairs: RevivedStores,
    solver: RevivedSolver,
    systems: RevivedSystems,
}

/// Fails unless `world` is the solver's, and has all its resources.
pub(crate) fn check_ready(solver: &ScheduleState, world: &World) -> Result<(), Error> {
    solver.check_world(world)?;
    world.resources.check_none_lent()
}

impl Image {
    pub(crate) fn of(
        solver: &ScheduleState,
        world: &World,
        keeper: &mut dyn Keeper,
    ) -> Result<Self, Error> {
        check_ready(solver, world)?;
        let purpose = keeper.purpose();
        let saver = &mut Saver::new(keeper, |landmarks| {
            SavedStore::add_landmarks(world, purpose, landmarks);
            if HAS_FILES && purpose == Purpose::File {
                solver.add_landmarks(landmarks);
                SavedKept::add_landmarks(world, landmarks);
            }
        });
        // Systems come first, since a log describes only their readers.
        let readers = &mut ReaderIds::default();
        let solver = solver.save(world, saver, readers)?;
        let systems = SavedKept::all(world, saver, readers)?;
        let (storage, rest) = world.save(saver, readers)?;
        Ok(Self {
            storage,
            world: rest,
            pairs: SavedStore::all(world, saver, readers)?,
            solver,
            systems,
        })
    }

    /// Checks it and makes its values, those of its entities with `revive_entities`. It changes nothing.
    pub(crate) fn revive(
        self,
        solver: &ScheduleState,
        world: &mut World,
        loader: &mut Loader<'_>,
        revive_entities: impl FnOnce(
            &World,
            SavedStorage,
            &mut Loader<'_>,
        ) -> Result<RevivedEntities, Error>,
    ) -> Result<Revived, Error> {
        let entities = revive_entities(world, self.storage, loader)?;
        Ok(Revived {
            pairs: SavedStore::revive(self.pairs, world, entities.storage(world), loader)?,
            entities,
            world: world.revive(self.world, loader)?,
            solver: solver.revive(self.solver, loader)?,
            systems: SavedKept::revive(self.systems, world, loader)?,
        })
    }
}

impl Revived {
    /// # Safety
    /// It was just revived for these two. Unless its entities were staged, its image is as a world made it.
    pub(crate) unsafe fn restore(mut self, solver: &mut ScheduleState, world: &mut World) {
        let readers = &mut RestoredReaders::default();
        world.meet_states(&self.world);
        // No user code runs from here until the displaced values are dropped.
        solver.start_over();
        self.systems.start_over(world);
        // SAFETY: the caller's promise.
        let _values = unsafe { world.restore(self.entities, self.world, solver.claim(), readers) };
        let _states = self.pairs.restore(world, readers);
        solver.restore(&mut self.solver, world, readers);
        let _systems = self.systems.restore(world, readers);
    }
}

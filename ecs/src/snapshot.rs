//! Saving a world with its solver, and going back to that moment.

use core::fmt;
use core::marker::PhantomData;

use crate::error::Error;
use crate::solver::api::{Assembled, Solver};
use crate::solver::saved::SavedSolver;
use crate::solver::state::ScheduleState;
use crate::system::saved::SavedSystems;
use crate::world::World;
use crate::world::saved::SavedWorld;

/// Everything that decides the future of one world under one solver, from [`Rollback::snapshot`].
///
/// It can be restored any number of times, in any order with others. It is `Send + Sync`, unless the
/// solver has an action whose state is not `Send`: then its type is [`SnapshotOf`] that solver.
#[doc(alias = "checkpoint")]
pub struct Snapshot<Threads = ()> {
    /// Invariant: the state of actions in here is cloned only by the solver that it came from, through
    /// `&mut`. So sharing a snapshot never shares that state, and it need not be `Sync`.
    moment: SnapshotData,
    threads: PhantomData<Threads>,
}

/// The snapshots of the solver `S`. For a solver that is `Send`, this is [`Snapshot`].
pub type SnapshotOf<S> = Snapshot<<S as Assembled>::Threads>;

impl<Threads> fmt::Debug for Snapshot<Threads> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("entities", &self.moment.world.entities())
            .finish_non_exhaustive()
    }
}

/// Snapshots, which every [`Solver`] has.
///
/// ```
/// # use ecs::prelude::*;
/// #[component]
/// #[derive(Clone)]
/// struct Age(u32);
///
/// #[system]
/// fn grow(age: &mut Age) {
///     age.0 += 1;
/// }
///
/// solver! { Game { jobs { grow } } }
///
/// let mut world = World::new();
/// let mut game = Game::new(&mut world)?;
/// let tree = world.spawn(Age(0));
///
/// let young = game.snapshot(&world)?;
/// game.update(&mut world)?;
/// game.restore(&mut world, &young)?;
/// assert_eq!(world.get::<Age>(tree).unwrap().0, 0);
/// # Ok::<(), ecs::Error>(())
/// ```
pub trait Rollback: Solver {
    /// Copies the world and this solver: rows and their order, the id allocator, resources, tuples,
    /// pending events, change records, the state and switches of systems, and clocks.
    ///
    /// # Errors
    /// Fails if `world` is not this solver's, or if there is a value whose type is neither `Clone`
    /// nor `transient`. Also fails inside the `resource_scope` of a resource that it would hold.
    fn snapshot(&self, world: &World) -> Result<SnapshotOf<Self>, Error>;

    /// Puts the world and this solver back as they were. It calls no hook. To other solvers, the values
    /// that it puts back count as changed.
    ///
    /// A `transient` resource or system state stays as it is. A `transient` component or tuple comes
    /// back as its `Default`, and such a component counts as added and changed. If a `Clone` panics, nothing has changed.
    ///
    /// # Errors
    /// Fails, and changes nothing, if `world` is not this solver's or another solver took `snapshot`.
    /// Also fails inside the `resource_scope` of a resource that is not `transient`.
    fn restore(&mut self, world: &mut World, snapshot: &SnapshotOf<Self>) -> Result<(), Error>;
}

impl<S: Solver> Rollback for S {
    fn snapshot(&self, world: &World) -> Result<SnapshotOf<Self>, Error> {
        let moment = SnapshotData::of(&self.solver_state().schedule, world)?;
        Ok(Snapshot {
            moment,
            threads: PhantomData,
        })
    }

    fn restore(&mut self, world: &mut World, snapshot: &SnapshotOf<Self>) -> Result<(), Error> {
        snapshot
            .moment
            .restore(&mut self.solver_state_mut().schedule, world)
    }
}

/// Invariant: all three come from one solver and its world.
struct SnapshotData {
    world: SavedWorld,
    systems: SavedSystems,
    solver: SavedSolver,
}

impl SnapshotData {
    fn of(core: &ScheduleState, world: &World) -> Result<Self, Error> {
        core.check_world(world)?;
        world.resources.check_none_lent()?;
        Ok(Self {
            solver: core.save()?,
            systems: SavedSystems::of(world)?,
            world: world.save()?,
        })
    }

    fn restore(&self, core: &mut ScheduleState, world: &mut World) -> Result<(), Error> {
        core.check_world(world)?;
        world.resources.check_none_lent()?;
        core.check_own(&self.solver)?;
        let (revived, systems, mut solver) = (
            self.world.revive(),
            self.systems.clone(),
            self.solver.clone(),
        );
        let missing = systems.set_up_missing(world);

        // No user code runs from here until the displaced values are dropped.
        world.systems.extend(missing);
        // SAFETY: the snapshot's values came from its world, and the checks above found this to be it.
        let _values = unsafe { world.restore(revived, core.claim()) };
        let _systems = systems.restore(world);
        core.restore(&mut solver);
        Ok(())
    }
}

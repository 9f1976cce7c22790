//! Copying a world with its solver: to go back to that moment, or to go on from it twice.

pub(crate) mod copy;
pub(crate) mod image;

use core::fmt;
use core::marker::PhantomData;
use std::sync::Weak;

use self::copy::{WorldCopy, for_fork, for_snapshot};
use crate::error::Error;
use crate::solver::api::{Assembled, Solver};
use crate::world::World;

/// Everything that decides the future of one world under one solver, from [`Rollback::snapshot`].
///
/// It can be restored any number of times, in any order with others. It is `Send + Sync`, unless the
/// solver has an action whose state is not `Send`: then its type is [`SnapshotOf`] that solver.
#[doc(alias = "checkpoint")]
pub struct Snapshot<Threads = ()> {
    /// Invariant: the state of actions in here is cloned only by the solver that it came from, through
    /// `&mut`. So sharing a snapshot never shares that state, and it need not be `Sync`.
    copy: WorldCopy,
    solver: Weak<()>,
    threads: PhantomData<Threads>,
}

/// The snapshots of the solver `S`. For a solver that is `Send`, this is [`Snapshot`].
pub type SnapshotOf<S> = Snapshot<<S as Assembled>::Threads>;

impl<Threads> fmt::Debug for Snapshot<Threads> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("entities", &self.copy.entities())
            .finish_non_exhaustive()
    }
}

/// Snapshots and forks, which every [`Solver`] has.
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

    /// An independent copy of the world and of this solver, whose frames are those that the two would give.
    ///
    /// A `transient` value is cloned if it is `Clone`, and is its `Default` otherwise. Such a resource
    /// with no `Default`, and such events, are left out. The copy has this solver's executor, and no timings.
    ///
    /// # Errors
    /// Fails where [`snapshot`](Self::snapshot) does, or if the solver needs a resource that is left out.
    #[doc(alias("clone", "branch"))]
    fn fork(&self, world: &World) -> Result<(World, Self), Error>;
}

impl<S: Solver> Rollback for S {
    fn snapshot(&self, world: &World) -> Result<SnapshotOf<Self>, Error> {
        let solver = &self.solver_state().schedule;
        Ok(Snapshot {
            copy: WorldCopy::of(solver, world, for_snapshot)?,
            solver: solver.claim().token(),
            threads: PhantomData,
        })
    }

    fn restore(&mut self, world: &mut World, snapshot: &SnapshotOf<Self>) -> Result<(), Error> {
        let solver = &mut self.solver_state_mut().schedule;
        solver.check_world(world)?;
        // This comes before any clone of an action's state.
        if !snapshot.solver.ptr_eq(&solver.claim().token()) {
            let solver = solver.name();
            return Err(Error::WrongSnapshot { solver });
        }
        snapshot.copy.restore(solver, world)
    }

    fn fork(&self, world: &World) -> Result<(World, Self), Error> {
        let copy = WorldCopy::of(&self.solver_state().schedule, world, for_fork)?;
        let mut fork = world.with_same_components();
        let mut state = self.solver_state().for_fork(&mut fork);
        copy.move_into(&mut state.schedule, &mut fork)?;
        check_needs(world, &fork)?;
        Ok((fork, Self::with_solver_state(state)))
    }
}

/// Fails if the solver of `fork` needs a resource that only `world` has.
fn check_needs(world: &World, fork: &World) -> Result<(), Error> {
    let types = world.resources.values().map(|it| it.ty());
    let lacking = types
        .filter(|it| fork.resources.is_claimed(it.id()) && fork.resources.find(it.id()).is_none());
    lacking
        .map(|it| (it.name)())
        .min()
        .map_or(Ok(()), |name| Err(Error::NotClone { name }))
}

//! The trait `Solver`, and what the expansion of `solver!` builds on.

use core::cell::Cell;
use core::marker::PhantomData;

use super::state::ScheduleState;
use super::timings::Timings;
use super::transitions::Transitions;
use crate::error::Error;
use crate::meta::data::Data;
use crate::meta::type_info::TypeInfo;
use crate::parallel::tuner::Executor;
use crate::plan::graph::SystemId;
use crate::plan::hidden::{Layout, assert_scheduled};
use crate::plan::{Plan, SystemInfo};
use crate::system::keys::Keys;
use crate::system::{Stateful, System};
use crate::world::World;
use crate::world::resource::Resource;

/// What every type that [`solver!`](macro@crate::solver) declares can do, beside its own `new`, `update`
/// and groups.
///
/// Naming a system that the solver does not schedule fails at `cargo build`.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Health(u32);
/// #[system] fn heal(health: &mut Health) { health.0 += 1 }
/// solver! { Game { jobs { heal } } }
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(1));
/// let mut game = Game::new(&mut world)?;
/// game.disable::<heal>();
/// game.update(&mut world)?;
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 1);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("Schedule", "App", "pipeline"))]
pub trait Solver: Assembled {
    /// The schedule, as `cargo` planned it.
    const PLAN: &'static Plan;

    /// Lets `S` run, from the next update on. Its `activate` runs first.
    fn enable<S: System>(&mut self) {
        self.solver_state_mut()
            .schedule
            .set_enabled(const { assert_scheduled(Self::PLAN, S::TYPE) }, true);
    }

    /// Skips `S`, in all its places, from the next update on. Its `deactivate` runs then, and it
    /// misses the events that are sent meanwhile, but keeps those that were waiting. A disabled condition gives `false` or 0.
    fn disable<S: System>(&mut self) {
        self.solver_state_mut()
            .schedule
            .set_enabled(const { assert_scheduled(Self::PLAN, S::TYPE) }, false);
    }

    /// Whether `S` is enabled.
    fn is_enabled<S: System>(&self) -> bool {
        self.solver_state()
            .schedule
            .is_enabled(const { assert_scheduled(Self::PLAN, S::TYPE) })
    }

    /// Enables or disables a system that is known only at run time, as an item of [`Plan::systems`].
    ///
    /// # Errors
    /// Fails if `system` is an item of another solver's plan.
    fn set_system_enabled(&mut self, system: SystemInfo, enabled: bool) -> Result<(), Error> {
        let id = id_in(Self::PLAN, system)?;
        self.solver_state_mut().schedule.set_enabled(id, enabled);
        Ok(())
    }

    /// Whether an item of [`Plan::systems`] is enabled.
    ///
    /// # Errors
    /// Fails if `system` is an item of another solver's plan.
    fn is_system_enabled(&self, system: SystemInfo) -> Result<bool, Error> {
        Ok(self
            .solver_state()
            .schedule
            .is_enabled(id_in(Self::PLAN, system)?))
    }

    /// The state of a stateful system.
    fn system_mut<S: Stateful>(&mut self) -> &mut S {
        let system = self
            .solver_state_mut()
            .schedule
            .system_mut(const { assert_scheduled(Self::PLAN, S::TYPE) });
        system
            .instance
            .state_mut()
            .expect("a scheduled system with this key is of another type")
    }

    /// Chooses the threads that jobs run on. A new solver has [`Executor::Auto`].
    fn set_executor(&mut self, executor: Executor) {
        self.solver_state_mut().schedule.executor = executor;
    }

    /// The executor that was last chosen.
    fn executor(&self) -> Executor {
        self.solver_state().schedule.executor
    }

    /// Forgets all [`timings`](Self::timings), and measures every system from the next update on.
    ///
    /// That reads the clock twice for each run of a system, each tile of a fused job and each piece of
    /// a split one. It changes no result. Until then, timings cost no time for any system.
    fn start_timings(&mut self) {
        self.solver_state_mut().schedule.recorder.start();
    }

    /// Stops measuring, and keeps the figures so far.
    fn stop_timings(&mut self) {
        self.solver_state_mut().schedule.recorder.stop();
    }

    /// What was measured since [`start_timings`](Self::start_timings). It prints as a table.
    fn timings(&self) -> &Timings {
        &self.solver_state().schedule.recorder.timings
    }
}

/// The id of `system`, which must be an item of `plan`.
fn id_in(plan: &Plan, system: SystemInfo) -> Result<SystemId, Error> {
    plan.find(system).ok_or(Error::WrongPlan {
        system: system.name(),
        solver: plan.name(),
    })
}

/// The type that `solver!` declares.
///
/// # Safety
/// `Threads` is `Send` only if the state of every system is. The type implements [`Solver`], with a
/// `PLAN` that was made from `LAYOUT`. So no other code can: the impls would conflict.
pub unsafe trait Assembled: Sized + 'static {
    /// Decides whether the solver is `Send`.
    #[doc(hidden)]
    type Threads;
    /// The solver's entries, as they were written.
    #[doc(hidden)]
    const LAYOUT: &'static Layout;

    /// The built-in types that saves know.
    #[doc(hidden)]
    const BUILT_IN: &'static [&'static Data];

    /// The solver with this state.
    #[doc(hidden)]
    fn with_solver_state(state: SolverState<Self>) -> Self;
    /// The solver's state.
    #[doc(hidden)]
    fn solver_state(&self) -> &SolverState<Self>;
    /// The solver's state.
    #[doc(hidden)]
    fn solver_state_mut(&mut self) -> &mut SolverState<Self>;
}

/// Turns a constant into a type that is `Send` or not.
pub struct Sendable<const SEND: bool>;

/// See [`Sendable`].
pub trait Marker {
    /// The type.
    type Type;
}

/// Stands for the state of an action that must stay on its thread.
pub struct ActionStateThatIsNotSend(PhantomData<*const ()>);

impl Marker for Sendable<true> {
    type Type = ();
}

impl Marker for Sendable<false> {
    type Type = ActionStateThatIsNotSend;
}

/// A resource that must be in the world before a solver is made.
pub struct Need(&'static TypeInfo);

impl Need {
    /// Needs `R`.
    pub const fn of<R: Resource>() -> Self {
        Self(R::VALUE)
    }
}

/// The state of the solver `S`. It is never `Sync`, since an action's state need not be.
pub struct SolverState<S: Assembled> {
    /// Invariant: made from `S::PLAN`.
    pub(crate) schedule: ScheduleState,
    threads: PhantomData<(S::Threads, Cell<()>)>,
}

impl<S: Solver> SolverState<S> {
    /// Checks `present`, lets `given` add resources, and sets up every system.
    ///
    /// # Errors
    /// Fails, and changes nothing, if a resource is missing, two types have one key, or a state is another solver's.
    pub fn new(
        world: &mut World,
        given: impl FnOnce(&mut World),
        present: &[Need],
    ) -> Result<Self, Error> {
        check(S::LAYOUT, world, present)?;
        Transitions::check(S::PLAN.graph(), world)?;
        given(world);
        Ok(Self {
            schedule: ScheduleState::new(S::PLAN, S::LAYOUT, world),
            threads: PhantomData,
        })
    }

    /// A state for `world`, which has none of its resources yet, to be restored as a fork of this one.
    pub(crate) fn for_fork(&self, world: &mut World) -> Self {
        let mut schedule = ScheduleState::new(S::PLAN, S::LAYOUT, world);
        schedule.executor = self.schedule.executor;
        schedule.start.has_run = self.schedule.start.has_run;
        Self {
            schedule,
            threads: PhantomData,
        }
    }

    /// The state without its type, to run it. It must stay with this solver.
    ///
    /// # Safety
    /// The result is not swapped with the state of another solver.
    #[inline]
    pub unsafe fn state_mut(&mut self) -> &mut ScheduleState {
        &mut self.schedule
    }
}

fn check(layout: &Layout, world: &World, present: &[Need]) -> Result<(), Error> {
    Keys::default().layout(layout)?;
    match present
        .iter()
        .find(|Need(ty)| world.resources.find(ty.id()).is_none())
    {
        Some(Need(ty)) => Err(Error::MissingResource {
            resource: (ty.name)(),
        }),
        None => Ok(()),
    }
}

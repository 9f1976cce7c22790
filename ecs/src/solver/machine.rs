//! The state of one solver, and the start and end of each of its runs.

use core::cell::Cell;
use core::marker::PhantomData;
use core::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use super::pass::Pass;
use super::program::Program;
use super::stage::Stage;
use super::timings::Recorder;
use super::{Executor, Solver};
use crate::error::{Error, Failure, RunError};
use crate::plan::Plan;
use crate::plan::graph::Graph;
use crate::plan::hidden::Layout;
use crate::storage::value::ValueType;
use crate::system::input::{Input, Lend};
use crate::system::keys::Keys;
use crate::world::resource::{Claim, Resource};
use crate::world::run::FrameCount;
use crate::world::{World, WorldId};

/// The positions of the phases among a plan's sections. The groups follow them.
const ON_START: usize = 0;
const PHASES: usize = 4;

/// The type that `solver!` declares.
///
/// # Safety
/// `Threads` is `Send` only if the state of every system is, and its `PLAN` was made from `LAYOUT`.
pub unsafe trait Assembled: Sized + 'static {
    /// Decides whether the solver is `Send`.
    type Threads;
    /// Its entries, as they were written.
    const LAYOUT: &'static Layout;

    /// Its state.
    fn machine(&self) -> &Machine<Self>;
    /// Its state.
    fn machine_mut(&mut self) -> &mut Machine<Self>;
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
pub struct Need(&'static ValueType);

impl Need {
    /// Needs `R`.
    pub const fn of<R: Resource>() -> Self {
        Self(R::VALUE)
    }
}

/// The state of the solver `S`. It is never `Sync`, since an action's state need not be.
pub struct Machine<S: Assembled> {
    /// Invariant: made from `S::PLAN`.
    pub(crate) core: Core,
    threads: PhantomData<(S::Threads, Cell<()>)>,
}

impl<S: Solver> Machine<S> {
    /// Checks `present`, lets `given` add resources, and sets up every system.
    ///
    /// # Errors
    /// Fails, and changes nothing, if a resource is missing or two types have one key.
    pub fn new(
        world: &mut World,
        given: impl FnOnce(&mut World),
        present: &[Need],
    ) -> Result<Self, Error> {
        check(S::LAYOUT, world, present)?;
        given(world);
        Ok(Self {
            core: Core::new(S::PLAN, world),
            threads: PhantomData,
        })
    }

    /// Runs the phases.
    ///
    /// # Errors
    /// Lists what failed.
    ///
    /// # Safety
    /// Every entry of the phases fits `input`.
    #[inline]
    pub unsafe fn update(&mut self, world: &mut World, input: impl Lend) -> Result<(), RunError> {
        // SAFETY: the caller's promise.
        unsafe { self.core.run(world, ON_START..PHASES, input.lend()) }
    }

    /// Runs the group at this position, as written.
    ///
    /// # Errors
    /// Lists what failed.
    ///
    /// # Safety
    /// Every entry of the group fits `input`.
    #[inline]
    pub unsafe fn group(
        &mut self,
        world: &mut World,
        index: usize,
        input: impl Lend,
    ) -> Result<(), RunError> {
        // SAFETY: the caller's promise.
        unsafe {
            self.core
                .run(world, PHASES + index..PHASES + index + 1, input.lend())
        }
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

/// A solver's state, without its type.
pub(crate) struct Core {
    pub(crate) graph: &'static Graph,
    /// Invariant: every system was set up for this world, and runs on no other.
    pub(crate) world: WorldId,
    pub(crate) program: Program,
    pub(super) stages: Vec<Stage>,
    pub(super) executor: Executor,
    pub(super) recorder: Recorder,
    /// Whether `on_start` has had its turn.
    pub(crate) started: bool,
    /// Whether some system may be due to be activated or deactivated.
    pub(crate) switched: bool,
    /// By the last section of each call: the frame in which it was last made.
    pub(super) last_frames: Box<[FrameCount]>,
    pub(crate) claim: Claim,
}

impl Core {
    fn new(plan: &'static Plan, world: &mut World) -> Self {
        let (graph, claim) = (plan.graph(), Claim::default());
        plan.needs()
            .iter()
            .for_each(|data| world.resources.claim(data.ty.id, &claim));
        let (program, stages) = Program::new(graph, world, &claim);
        let world = world.id.clone();
        let mut core = Self {
            graph,
            world,
            program,
            stages,
            executor: Executor::Auto,
            recorder: Recorder::new(plan),
            started: false,
            switched: true,
            last_frames: vec![FrameCount::default(); graph.sections.len()].into(),
            claim,
        };
        core.tune_all_readers();
        core
    }

    /// # Safety
    /// Every entry of these sections fits `input`.
    unsafe fn run(
        &mut self,
        world: &mut World,
        mut sections: Range<usize>,
        input: Input,
    ) -> Result<(), RunError> {
        if world.id != self.world {
            return RunError::check(vec![self.wrong_world()]);
        }
        let mut failures = Vec::new();
        let scope = world.begin_run(&mut self.last_frames[sections.end - 1], &mut failures);
        if self.switched {
            self.tune_all_readers();
        }
        let is_update = sections.start == ON_START;
        let starting = is_update && !core::mem::replace(&mut self.started, true);
        if is_update && !starting {
            sections.start += 1;
        }
        let steps = self.graph.sections[sections.start].steps().start
            ..self.graph.sections[sections.end - 1].steps().end;
        let measurement = if self.recorder.is_due() {
            self.start_measuring(sections.start)
        } else {
            None
        };
        // SAFETY: the caller's promise, and the world is this solver's.
        let mut pass = unsafe { Pass::new(self, world, input, scope, failures) };
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| pass.run(steps)));
        let mut failures = pass.finish(!matches!(outcome, Ok(Ok(()))));
        if let Some(measurement) = measurement {
            self.end_measuring(measurement);
        }
        self.keep_events(is_update);
        if starting {
            self.tune_all_readers();
        }
        match outcome {
            Ok(Ok(())) => {
                world.events.iter_mut().for_each(|log| log.end_run());
                world.observers.iter_mut().for_each(|(_, it)| it.end_run());
            }
            Ok(Err(_swapped)) => failures.push(self.wrong_world()),
            Err(payload) => panic::resume_unwind(payload),
        }
        RunError::check(failures)
    }

    #[cold]
    fn wrong_world(&self) -> Failure {
        let solver = self.graph.name;
        Failure::new(solver, Error::WrongWorld { solver })
    }
}

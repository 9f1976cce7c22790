//! Running a plan.

mod blocks;
mod dag;
mod fusion;
pub(crate) mod game_loop;
pub(crate) mod listed;
pub(crate) mod machine;
mod pacer;
mod pass;
mod program;
pub(crate) mod saved;
mod script;
mod stage;
mod switch;
pub(crate) mod timings;

use self::machine::Assembled;
use self::timings::Timings;
use crate::error::Error;
use crate::plan::hidden::assert_scheduled;
use crate::plan::{Plan, SystemInfo};
use crate::system::{Stateful, System};

/// Which threads a solver's jobs run on. The result is the same for all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Executor {
    /// Measures each stretch of jobs, and uses threads only where they repay their waking.
    #[default]
    Auto,
    /// Runs everything on the calling thread, and reads no clock.
    Serial,
    /// Always overlaps independent jobs and splits per-entity ones, on the current rayon pool.
    Parallel,
}

/// What every type that [`solver!`](crate::solver) declares can do, beside its own `new`, `update`
/// and groups.
///
/// Naming a system that the solver does not schedule fails at `cargo build`.
pub trait Solver: Assembled {
    /// The schedule, as `cargo` planned it.
    const PLAN: &'static Plan;

    /// Lets `S` run, from the next update on. Its `activate` runs first.
    fn enable<S: System>(&mut self) {
        self.machine_mut()
            .core
            .set_enabled(const { assert_scheduled(Self::PLAN, S::TYPE) }, true);
    }

    /// Skips `S`, in all its places, from the next update on. Its `deactivate` runs then, and it
    /// misses the events that are sent meanwhile, but keeps those that were waiting. A disabled condition gives `false` or 0.
    fn disable<S: System>(&mut self) {
        self.machine_mut()
            .core
            .set_enabled(const { assert_scheduled(Self::PLAN, S::TYPE) }, false);
    }

    /// Whether `S` is enabled.
    fn is_enabled<S: System>(&self) -> bool {
        self.machine()
            .core
            .is_enabled(const { assert_scheduled(Self::PLAN, S::TYPE) })
    }

    /// Enables or disables a system that is known only at run time, as an item of [`Plan::systems`].
    ///
    /// # Errors
    /// Fails if `system` is an item of another solver's plan.
    fn set_system_enabled(&mut self, system: SystemInfo, enabled: bool) -> Result<(), Error> {
        let id = switch::id_in(Self::PLAN, system)?;
        self.machine_mut().core.set_enabled(id, enabled);
        Ok(())
    }

    /// Whether an item of [`Plan::systems`] is enabled.
    ///
    /// # Errors
    /// Fails if `system` is an item of another solver's plan.
    fn is_system_enabled(&self, system: SystemInfo) -> Result<bool, Error> {
        Ok(self
            .machine()
            .core
            .is_enabled(switch::id_in(Self::PLAN, system)?))
    }

    /// The state of a stateful system.
    fn system_mut<S: Stateful>(&mut self) -> &mut S {
        let system = self
            .machine_mut()
            .core
            .system_mut(const { assert_scheduled(Self::PLAN, S::TYPE) });
        system
            .instance
            .state_mut()
            .expect("a scheduled system with this key is of another type")
    }

    /// Chooses the threads that jobs run on. A new solver has [`Executor::Auto`].
    fn set_executor(&mut self, executor: Executor) {
        self.machine_mut().core.executor = executor;
    }

    /// The executor that was last chosen.
    fn executor(&self) -> Executor {
        self.machine().core.executor
    }

    /// Forgets all [`timings`](Self::timings), and measures every system from the next update on.
    ///
    /// That reads the clock twice for each run of a system, each tile of a fused job and each piece of
    /// a split one. It changes no result. Until then, timings cost no time for any system.
    fn start_timings(&mut self) {
        self.machine_mut().core.recorder.start();
    }

    /// Stops measuring, and keeps the figures so far.
    fn stop_timings(&mut self) {
        self.machine_mut().core.recorder.stop();
    }

    /// What was measured since [`start_timings`](Self::start_timings). It prints as a table.
    fn timings(&self) -> &Timings {
        &self.machine().core.recorder.timings
    }
}

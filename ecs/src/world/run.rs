//! What the world does around each run of a solver or of `run_system`.

use core::any::TypeId;

use super::World;
use super::depth::{Depth, Level};
use crate::error::{Error, Failure};

/// Counts a world's frames. A frame ends when the host repeats a call: an update of one solver, a
/// group, or `run_system` with one system. So events age once a frame, however many solvers there are.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FrameCount(u64);

#[derive(Default)]
pub(super) struct Runs {
    depth: Depth,
    pub(super) frames_ended: FrameCount,
}

/// One run in progress.
pub(crate) struct RunScope {
    _level: Level,
    /// The hook failures before this position belong to a system that this run is inside.
    first_failure: usize,
}

impl World {
    pub(super) fn is_running(&self) -> bool {
        self.runs.depth.get() > 0
    }

    /// Starts a run, and reports what the host's calls and the backlogs of readers have left.
    ///
    /// `last_frame` is kept by the caller: the number of the frame in which it last made this call.
    #[inline]
    pub(crate) fn begin_run(
        &mut self,
        last_frame: &mut FrameCount,
        failures: &mut Vec<Failure>,
    ) -> RunScope {
        if !self.is_running() {
            failures.extend(self.hooks.end_system(0).map(Failure::of_host));
            if *last_frame > self.runs.frames_ended {
                self.runs.frames_ended.0 += 1;
                self.events.iter_mut().for_each(|it| it.end_frame(failures));
                (self.observers.iter_mut()).for_each(|(_, it)| it.end_frame(failures));
            }
            *last_frame = FrameCount(self.runs.frames_ended.0 + 1);
            (self.events.iter_mut()).for_each(|it| it.report_unheard(failures));
        }
        RunScope {
            _level: self.runs.depth.enter(),
            first_failure: self.hooks.failures.len(),
        }
    }

    /// Takes the failures of the hooks that the run's latest system has caused.
    #[inline]
    pub(crate) fn hook_failures_of(&mut self, run: &RunScope) -> impl Iterator<Item = Error> {
        self.hooks.end_system(run.first_failure)
    }

    /// Lets every observer act on its notes. Only those of the tuples and contracts in `asked` may fail.
    #[inline]
    pub(crate) fn settle(&mut self, asked: &[TypeId], mut fail: impl FnMut(Error)) {
        // What begins now is younger than all so far, however the clock stood.
        self.storage.take_ticks(0);
        for (_, observer) in self.observers.iter_mut() {
            (observer.settle(&self.storage, asked)).unwrap_or_else(&mut fail);
        }
    }

    /// Drops what a run that panicked has left in this world.
    pub(crate) fn abandon_run(&mut self, run: RunScope) {
        self.hook_failures_of(&run).for_each(drop);
        self.drop_hook_commands();
    }
}

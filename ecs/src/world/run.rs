//! What the world does around each run of a solver or of `run_system`.

use core::any::TypeId;

use super::depth::Level;
use super::frames::FrameCount;
use super::queue::Queue;
use super::{World, WorldId};
use crate::error::{Error, Failure, SystemError};

/// One run in progress.
pub(crate) struct RunScope<'a> {
    world: &'a WorldId,
    _level: Level,
    /// The hook failures before this position belong to a system that this run is inside.
    first_failure: usize,
}

/// A system or a command has put another world in the place of the one that is being run.
pub(crate) struct WorldSwapped;

impl RunScope<'_> {
    #[inline]
    pub(crate) fn check(&self, world: &World) -> Result<(), WorldSwapped> {
        (world.id == *self.world).then_some(()).ok_or(WorldSwapped)
    }
}

impl World {
    pub(super) fn is_running(&self) -> bool {
        self.run_depth.get() > 0
    }

    /// Starts a run, and reports what the host's calls and the backlogs of readers have left.
    ///
    /// `last_frame` is kept by the caller: the number of the frame in which it last made this call.
    #[inline]
    pub(crate) fn begin_run<'a>(
        &mut self,
        id: &'a WorldId,
        last_frame: &mut FrameCount,
        failures: &mut Vec<Failure>,
    ) -> RunScope<'a> {
        if !self.is_running() {
            self.shrink_buffers_if_due();
            failures.extend(self.hooks.end_system(0).map(Failure::of_host));
            if *last_frame > self.frames_ended {
                self.frames_ended.0 = self.frames_ended.0.saturating_add(1);
                self.events.iter_mut().for_each(|it| it.end_frame(failures));
                (self.observers.iter_mut()).for_each(|(_, it)| it.end_frame(failures));
            }
            *last_frame = FrameCount(self.frames_ended.0.saturating_add(1));
            (self.events.iter_mut()).for_each(|it| it.report_unheard(failures));
        }
        RunScope {
            world: id,
            _level: self.run_depth.enter(),
            first_failure: self.hooks.failures.len(),
        }
    }

    /// Follows user code that had the world: checks that it is still the run's, and takes the failures
    /// of the hooks that the code has caused.
    #[inline]
    pub(crate) fn end_system(
        &mut self,
        run: &RunScope<'_>,
        faults: &mut Vec<SystemError>,
    ) -> Result<(), WorldSwapped> {
        run.check(self)?;
        faults.extend(
            self.hooks
                .end_system(run.first_failure)
                .map(SystemError::from),
        );
        Ok(())
    }

    /// Applies one system's commands. What the commands of their hooks are refused counts against it too.
    #[inline]
    pub(crate) fn apply_commands(
        &mut self,
        commands: &mut Queue,
        run: &RunScope<'_>,
        faults: &mut Vec<SystemError>,
    ) -> Result<(), WorldSwapped> {
        if commands.is_empty() {
            return Ok(());
        }
        commands.apply(self, run.world, &mut |error| faults.push(error.into()));
        self.end_system(run, faults)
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

    /// Drops what a run that was cut short has left: these queues, and what its hooks did.
    pub(crate) fn abandon_run(&mut self, run: &RunScope<'_>, mut queues: Vec<Queue>) {
        if self.end_system(run, &mut Vec::new()).is_ok() {
            queues.push(self.hooks.take_pending());
        }
        for mut queue in queues {
            queue.discard(self, run.world);
        }
    }
}

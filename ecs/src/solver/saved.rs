//! A solver, as a snapshot holds it.

use std::sync::Weak;

use super::blocks::BlockState;
use super::machine::Core;
use super::program::Places;
use crate::error::Error;
use crate::system::saved::SavedInstance;
use crate::world::run::FrameCount;

#[derive(Clone)]
struct SavedSystem {
    instance: SavedInstance,
    enabled: bool,
    places: Box<[Places]>,
}

#[derive(Clone, Copy)]
struct SavedStep {
    muted: bool,
    block: BlockState,
}

/// Its owner answers for the state of actions, which cloning and dropping it reach.
#[derive(Clone)]
pub(crate) struct SavedSolver {
    solver: Weak<()>,
    systems: Vec<SavedSystem>,
    steps: Vec<SavedStep>,
    started: bool,
    switched: bool,
    last_frames: Box<[FrameCount]>,
}

impl SavedSolver {
    /// Whether it came from `core`. This reaches no system's state.
    pub(crate) fn is_of(&self, core: &Core) -> bool {
        self.solver.ptr_eq(&core.claim.token())
    }
}

impl Core {
    pub(crate) fn save(&self) -> Result<SavedSolver, Error> {
        let systems = self.program.systems.iter().map(|system| {
            // SAFETY: systems are written only during a run, which borrows the solver mutably.
            let system = unsafe { system.read() };
            Ok(SavedSystem {
                instance: system.instance.save()?,
                enabled: system.enabled,
                places: system.places.clone(),
            })
        });
        let steps = self.program.tasks.iter().map(|task| {
            // SAFETY: as for the systems.
            let state = unsafe { task.state.read() };
            SavedStep {
                muted: state.muted,
                block: state.block,
            }
        });
        Ok(SavedSolver {
            solver: self.claim.token(),
            systems: systems.collect::<Result<_, Error>>()?,
            steps: steps.collect(),
            started: self.started,
            switched: self.switched,
            last_frames: self.last_frames.clone(),
        })
    }

    /// Follows a restore of its world. It runs no user code, and leaves the old states in `saved`.
    pub(crate) fn restore(&mut self, saved: &mut SavedSolver) {
        for (system, saved) in self.program.systems.iter_mut().zip(&mut saved.systems) {
            let system = system.get_mut();
            system.instance.restore(&mut saved.instance);
            system.enabled = saved.enabled;
            system.places.copy_from_slice(&saved.places);
        }
        for (task, saved) in self.program.tasks.iter_mut().zip(&saved.steps) {
            let state = task.state.get_mut();
            (state.muted, state.block) = (saved.muted, saved.block);
        }
        (self.started, self.switched) = (saved.started, saved.switched);
        self.last_frames.copy_from_slice(&saved.last_frames);
        self.program.edition.advance();
    }
}

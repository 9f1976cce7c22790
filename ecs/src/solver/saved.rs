//! A solver, as a snapshot holds it.

use std::sync::Weak;

use super::blocks::BlockState;
use super::readers::Places;
use super::state::ScheduleState;
use crate::error::Error;
use crate::system::saved::SavedInstance;
use crate::world::World;
use crate::world::frames::FrameCount;
use crate::world::resource::Claim;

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

impl ScheduleState {
    pub(crate) fn claim(&self) -> &Claim {
        &self.claim
    }

    pub(crate) fn check_world(&self, world: &World) -> Result<(), Error> {
        let solver = self.graph.name;
        (world.id == self.world)
            .then_some(())
            .ok_or(Error::WrongWorld { solver })
    }

    /// Fails unless `saved` came from this solver. This reaches no system's state.
    pub(crate) fn check_own(&self, saved: &SavedSolver) -> Result<(), Error> {
        let solver = self.graph.name;
        (saved.solver.ptr_eq(&self.claim.token()))
            .then_some(())
            .ok_or(Error::WrongSnapshot { solver })
    }

    pub(crate) fn save(&self) -> Result<SavedSolver, Error> {
        let systems = self.systems().map(|system| {
            Ok(SavedSystem {
                instance: system.instance.save()?,
                enabled: system.enabled,
                places: system.places.clone(),
            })
        });
        let steps = self.steps.slots.iter().map(|slot| {
            // SAFETY: steps are written only during a run, which borrows the solver mutably.
            let state = unsafe { slot.state.read() };
            SavedStep {
                muted: state.muted,
                block: *state.block,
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
        for (system, saved) in self.steps.systems.iter_mut().zip(&mut saved.systems) {
            let system = system.get_mut();
            system.instance.restore(&mut saved.instance);
            system.enabled = saved.enabled;
            system.places.copy_from_slice(&saved.places);
        }
        for (slot, saved) in self.steps.slots.iter_mut().zip(&saved.steps) {
            let state = slot.state.get_mut();
            (state.muted, *state.block) = (saved.muted, saved.block);
        }
        (self.started, self.switched) = (saved.started, saved.switched);
        self.last_frames.copy_from_slice(&saved.last_frames);
    }
}

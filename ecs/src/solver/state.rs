//! The state of one solver, without its type.

use super::stage::Stage;
use super::start::Start;
use super::steps::{Steps, SystemSlot};
use super::timings::Recorder;
use super::transitions::Transitions;
use crate::parallel::tuner::Executor;
use crate::plan::Plan;
use crate::plan::graph::{Graph, SystemId};
use crate::plan::hidden::Layout;
use crate::world::frames::FrameCount;
use crate::world::resource::Claim;
use crate::world::{World, WorldId};

/// Invariant: every system was set up for the world `world`, and runs on no other.
pub struct ScheduleState {
    pub(super) graph: &'static Graph,
    pub(super) layout: &'static Layout,
    pub(super) world: WorldId,
    pub(super) claim: Claim,
    pub(super) steps: Steps,
    pub(super) stages: Box<[Stage]>,
    pub(super) transitions: Transitions,
    pub(super) executor: Executor,
    pub(super) recorder: Recorder,
    pub(super) start: Start,
    /// Whether some system may be due to be activated or deactivated.
    pub(super) switched: bool,
    /// For an update, and then for each group: the frame in which it last ran.
    pub(super) last_frames: Box<[FrameCount]>,
}

impl ScheduleState {
    pub(super) fn new(plan: &'static Plan, layout: &'static Layout, world: &mut World) -> Self {
        let (graph, claim) = (plan.graph(), Claim::default());
        for data in plan.needs() {
            world.resources.claim(data.ty.id, &claim);
        }
        let mut steps = Steps::new(graph, world, &claim);
        steps.tune_readers(false);
        steps.switch_indexes();
        Self {
            graph,
            layout,
            world: world.id.clone(),
            transitions: Transitions::new(graph, world, &claim),
            claim,
            stages: Stage::all(graph, &mut steps),
            steps,
            executor: Executor::Auto,
            recorder: Recorder::new(plan),
            start: Start::NEW,
            switched: true,
            last_frames: vec![FrameCount::default(); 1 + graph.groups().len()].into(),
        }
    }

    pub(super) fn system_mut(&mut self, id: SystemId) -> &mut SystemSlot {
        self.steps.systems[id.index()].get_mut()
    }

    pub(super) fn systems(&self) -> impl Iterator<Item = &SystemSlot> {
        // SAFETY: systems are written only during a run, which borrows the solver mutably.
        self.steps.systems.iter().map(|it| unsafe { it.read() })
    }

    pub(super) fn is_enabled(&self, id: SystemId) -> bool {
        // SAFETY: systems are written only during a run, which borrows the solver mutably.
        unsafe { self.steps.systems[id.index()].read() }.enabled
    }

    pub(super) fn set_enabled(&mut self, id: SystemId, enabled: bool) {
        let started = self.start.is_done;
        let system = self.system_mut(id);
        system.enabled = enabled;
        // A reader is paused only when a run finds it disabled, so a switch that is undone loses nothing.
        if enabled {
            system.tune_readers(started);
        }
        self.steps.switch_indexes();
        self.switched = true;
    }
}

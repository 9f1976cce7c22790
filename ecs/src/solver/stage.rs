//! A stage: the jobs and conditions between two steps that run alone.

use core::ops::Range;
use core::sync::atomic::AtomicBool;

use super::borrows::BorrowFlags;
use super::steps::{Route, Steps};
use super::unit::{StageContext, TILE, run_unit};
use crate::parallel::task_graph::TaskGraph;
use crate::parallel::threads::Threads;
use crate::parallel::tuner::{Executor, Tuner, is_cheap};
use crate::plan::graph::{Graph, Op};
use crate::storage::Storage;
use crate::storage::ticks::Writers;
use crate::system::context::Input;
use crate::world::World;

/// In a world of fewer entities, overlap is worth more than fusing jobs that do not wait for each other.
const FEW_ENTITIES: usize = 8 * TILE;

/// The steps of a stage, grouped into units.
struct Units {
    steps: Vec<Range<usize>>,
    graph: TaskGraph,
}

impl Units {
    /// `fuse` decides for each step that the plan lets join the unit before it, and is told whether the
    /// step waits for that unit.
    fn new(plan: &Graph, stage: Range<usize>, fuse: fn(bool) -> bool) -> Self {
        let (mut steps, mut unit_of) = (Vec::<Range<usize>>::new(), Vec::new());
        let mut edges = Vec::new();
        for step in stage.clone() {
            let sources = plan.edges_to(step).iter();
            let sources = sources.filter_map(|edge| edge.from.index().checked_sub(stage.start));
            let waits = sources
                .clone()
                .any(|source| unit_of[source] == steps.len() - 1);
            let may_join = matches!(plan.steps[step].op, Op::Run { fused: true, .. });
            match steps.last_mut() {
                Some(unit) if may_join && fuse(waits) => unit.end += 1,
                _ => steps.push(step..step + 1),
            }
            let unit = steps.len() - 1;
            edges.extend(
                sources
                    .map(|source| (unit_of[source], unit))
                    .filter(|(from, _)| *from != unit),
            );
            unit_of.push(unit);
        }
        let mut graph = TaskGraph::default();
        graph.rebuild(steps.len(), |all| all.append(&mut edges));
        Self { steps, graph }
    }

    /// Who may stamp one column of `storage` while these run on several threads.
    fn writers(&self, storage: &Storage) -> Writers {
        let fused = self.steps.iter().any(|unit| unit.len() > 1);
        if fused || !(self.graph.is_chain() || storage.sparse_sets().is_empty()) {
            Writers::ManyTicks
        } else {
            Writers::OneTick
        }
    }
}

pub(super) struct Stage {
    pub(super) steps: Range<usize>,
    /// Fuses all that the plan allows, to pass over the rows once.
    fused: Units,
    /// Fuses only jobs that wait for each other anyway.
    overlapped: Units,
    tuner: Tuner,
    /// For each step, whether its fused unit was too quick to be worth splitting, when last profiled.
    cheap: Box<[bool]>,
    /// The positions of the systems here that have change filters.
    watchers: Box<[usize]>,
    borrows: BorrowFlags,
}

impl Stage {
    /// The stages of a plan, to which it routes their steps.
    pub(super) fn all(plan: &Graph, steps: &mut Steps) -> Box<[Self]> {
        let stage = |(position, range): (usize, Range<usize>)| {
            let slots = &mut steps.slots[range.clone()];
            slots
                .iter_mut()
                .for_each(|slot| slot.route = Route::Stage(position));
            let systems = slots
                .iter()
                .filter_map(|slot| Some(slot.callee.as_ref()?.system));
            let watches = |it: &usize| steps.systems[*it].get_mut().instance.has_change_filters();
            Self {
                fused: Units::new(plan, range.clone(), |_| true),
                overlapped: Units::new(plan, range.clone(), |waits| waits),
                tuner: Tuner::default(),
                cheap: vec![false; range.len()].into(),
                watchers: systems.filter(watches).collect(),
                borrows: BorrowFlags::default(),
                steps: range,
            }
        };
        plan.stages().enumerate().map(stage).collect()
    }

    /// Runs the stage, and tells whether any of its steps has a fault.
    ///
    /// # Safety
    /// `steps` and `world` are those of the stage's solver, and `input` fits the stage.
    #[inline]
    pub(super) unsafe fn run(
        &mut self,
        plan: &Graph,
        steps: &mut Steps,
        world: &mut World,
        input: Input,
        executor: Executor,
    ) -> bool {
        if cfg!(debug_assertions) {
            let units = [&self.fused, &self.overlapped].map(|it| (&*it.steps, &it.graph));
            self.borrows.check(plan, units, &world.storage);
        }
        let entities = world.len();
        let lap = self.tuner.start(executor, entities);
        let is_parallel = Threads::available() > 1;
        let units = match is_parallel && entities < FEW_ENTITIES {
            true => &self.overlapped,
            false => &self.fused,
        };
        if is_parallel {
            world.storage.expect_writers(units.writers(&world.storage));
        }
        let faulted = AtomicBool::new(false);
        let stage = StageContext {
            steps,
            first: (self.steps.start, world.storage.take_ticks(self.steps.len())),
            world: world.as_cell(),
            input,
            faulted: &faulted,
        };
        let offsets =
            |unit: &Range<usize>| unit.start - self.steps.start..unit.end - self.steps.start;
        // SAFETY: the caller vouches for the world and the input. Both plan order and the task graph
        // keep every edge, and `&mut` bars all steps but these.
        let run = |unit: &Range<usize>| unsafe { run_unit(unit.clone(), &stage) };
        if lap.profiles {
            for unit in &units.steps {
                self.cheap[offsets(unit)].fill(is_cheap(|| run(unit)));
            }
        } else if is_parallel {
            units.graph.run(|unit| {
                let unit = &units.steps[unit];
                let is_cheap = executor == Executor::Auto && self.cheap[offsets(unit).start];
                let _threads = is_cheap.then(|| Threads::Caller.enter());
                run(unit);
            });
        } else {
            units.steps.iter().for_each(run);
        }
        self.tuner.finish(lap, entities);
        world.storage.expect_writers(Writers::OneTick);
        for &system in &self.watchers {
            steps.systems[system]
                .get_mut()
                .instance
                .note_hidden_changes(world);
        }
        faulted.into_inner()
    }
}

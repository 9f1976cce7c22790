//! The systems and the steps of a plan, with their state.

use core::any::TypeId;
use core::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blocks::{BlockGate, BlockState};
use super::readers::Places;
use crate::error::SystemError;
use crate::meta::system::{Access, Call, SystemDesc, SystemKind};
use crate::parallel::tuner::Tuner;
use crate::plan::graph::{Graph, Op, Part, Phase, Step};
use crate::storage::cell::PlanCell;
use crate::system::instance::{Instance, functions_for};
use crate::system::names::keys_of;
use crate::world::World;
use crate::world::queue::Queue;
use crate::world::resource::Claim;

/// One system of a solver, in however many places it is listed. What every run reads shares a cache line.
#[repr(C, align(64))]
pub(super) struct SystemSlot {
    pub(super) enabled: bool,
    pub(super) instance: Instance,
    /// For each function.
    pub(super) places: Box<[Places]>,
    /// It is in `on_start`, which had its turn in a save that did not know this system.
    pub(super) owes_start: bool,
}

/// What changes in a step as it runs.
pub(super) struct StepState {
    /// For a guard, its last verdict. For one of several conditions, `Open` if it held.
    pub(super) gate: BlockGate,
    /// Whether the step was under a false `when` when it was last reached.
    pub(super) muted: bool,
    /// Used only in a run, since its world may shrink it.
    pub(super) commands: Arc<PlanCell<Queue>>,
    pub(super) faults: Vec<SystemError>,
    pub(super) block: Box<BlockState>,
}

/// The functions that a step calls.
#[derive(Clone)]
pub(super) struct Callee {
    /// A position in [`Steps::systems`].
    pub(super) system: usize,
    pub(super) functions: Range<usize>,
    /// The functions have readers, and the step is outside `on_start`.
    pub(super) has_readers: bool,
    /// No later step of the same update or group calls these functions.
    is_last_place: bool,
}

/// How a run gets through a step.
pub(super) enum Route {
    /// It starts the stage at this position, or lies inside that stage.
    Stage(usize),
    /// It calls a system alone.
    Alone(Box<Tuner>),
    /// It applies the commands of these steps.
    Apply(Vec<usize>),
}

/// A step of the plan, with what a solver works out for it.
pub(super) struct StepSlot {
    pub(super) step: Step,
    pub(super) callee: Option<Callee>,
    pub(super) route: Route,
    pub(super) state: PlanCell<StepState>,
}

/// While a stage runs, each of its steps has its own state and its system to itself, and may read the
/// state of its guard. The plan's edges see to that.
pub(super) struct Steps {
    pub(super) systems: Box<[PlanCell<SystemSlot>]>,
    pub(super) slots: Box<[StepSlot]>,
    /// The positions of the systems that have readers.
    readers: Box<[usize]>,
    /// The position of each index among the systems, and those of its readers.
    indexes: Box<[(usize, Vec<usize>)]>,
    /// The tuples, and contracts of tuples, that the systems name.
    pub(super) tuples: Box<[TypeId]>,
}

impl Steps {
    pub(super) fn new(graph: &Graph, world: &mut World, claim: &Claim) -> Self {
        let mut copies = vec![0; graph.systems.len()];
        let slot = |step: &Step| StepSlot::new(graph, *step, &mut copies, world);
        let mut slots: Box<[_]> = graph.steps.iter().map(slot).collect();
        for (index, step) in graph.steps.iter().enumerate() {
            if let Op::Run {
                apply_at: Some(at), ..
            } = step.op
                && let Route::Apply(sources) = &mut slots[at.index()].route
            {
                sources.push(index);
            }
        }
        let mut systems = Vec::new();
        let keys = keys_of(graph.systems.iter().map(|it| it.desc));
        for ((system, key), copies) in graph.systems.iter().zip(keys).zip(copies) {
            let instance = Instance::new(system.desc, key, copies.max(1), world, Some(claim));
            systems.push(SystemSlot {
                enabled: system.enabled,
                places: vec![Places::default(); instance.functions.len()].into(),
                instance,
                owes_start: false,
            });
        }
        count_places(graph, &mut slots, &mut systems);
        let has_readers = |it: &usize| systems[*it].has_readers(0..systems[*it].places.len());
        Self {
            readers: (0..systems.len()).filter(has_readers).collect(),
            indexes: index_readers(graph),
            tuples: systems.iter().flat_map(|it| it.instance.tuples()).collect(),
            systems: systems.into_iter().map(PlanCell::new).collect(),
            slots,
        }
    }

    /// The verdict of the guard around a step.
    ///
    /// # Safety
    /// That guard is not running.
    #[inline(always)]
    pub(super) unsafe fn gate(&self, index: usize) -> BlockGate {
        match self.slots[index].step.guard {
            // SAFETY: only the guard's own step writes its state, and that is not running.
            Some(guard) => unsafe { self.slots[guard.index()].state.read() }.gate,
            None => BlockGate::Open,
        }
    }

    /// Gives the step at `index` its verdict, if it combines the answers of the steps before it.
    ///
    /// # Safety
    /// Those steps and its guard have ended, and nothing else uses its state.
    pub(super) unsafe fn decide(&self, index: usize) {
        let Op::Decide(formula, test) = self.slots[index].step.op else {
            return;
        };
        let operands = &self.slots[index - formula.operands()..index];
        // SAFETY: only its own step writes the state of an operand or a guard, and those have ended.
        unsafe {
            let answer = |operand: usize| operands[operand].state.read().gate == BlockGate::Open;
            let state = self.slots[index].state.write();
            state.gate = (state.block).judge(self.gate(index), test, (formula.holds)(&answer));
        }
    }

    /// Enables each index if any of its readers is enabled, and disables it otherwise.
    pub(super) fn switch_indexes(&mut self) {
        for (index, readers) in &self.indexes {
            let is_read = readers.iter().any(|it| self.systems[*it].get_mut().enabled);
            self.systems[*index].get_mut().enabled = is_read;
        }
    }

    pub(super) fn tune_readers(&mut self, started: bool) {
        for &system in &self.readers {
            self.systems[system].get_mut().tune_readers(started);
        }
    }

    /// Ends an update or a group, for the readers.
    #[inline]
    pub(super) fn end_run(&mut self, is_update: bool) {
        for &system in &self.readers {
            let system = self.systems[system].get_mut();
            for (function, places) in system.instance.functions.iter().zip(&mut system.places) {
                places.end_run(function.meta(), system.enabled, is_update);
            }
        }
    }
}

fn index_readers(graph: &Graph) -> Box<[(usize, Vec<usize>)]> {
    let systems = || graph.systems.iter().map(|it| it.desc).enumerate();
    let reads = |reader: &SystemDesc, index: &SystemDesc| {
        let mut found = false;
        for param in reader.functions.iter().flat_map(|it| it.params) {
            param.for_each_leaf(&mut |leaf| {
                found |= matches!(leaf, Access::Index(it) if it.ty.is(index.ty));
            });
        }
        found
    };
    let indexes = systems().filter(|(_, desc)| desc.kind == SystemKind::Index);
    let with_readers = indexes.map(|(position, index)| {
        let readers = systems().filter(|(_, reader)| reads(reader, index));
        (position, readers.map(|(reader, _)| reader).collect())
    });
    with_readers.collect()
}

/// Counts the places of each function, and finds the last one in each update or group.
fn count_places(graph: &Graph, slots: &mut [StepSlot], systems: &mut [SystemSlot]) {
    let mut later = FxHashSet::default();
    for section in graph
        .sections
        .iter()
        .rev()
        .filter(|it| it.phase != Phase::OnStart)
    {
        if matches!(
            section.phase,
            Phase::Group(_) | Phase::Transition(_) | Phase::OnJobsComplete
        ) {
            later.clear();
        }
        for callee in slots[section.steps()]
            .iter_mut()
            .rev()
            .filter_map(|it| it.callee.as_mut())
        {
            let system = &mut systems[callee.system];
            callee.is_last_place = later.insert((callee.system, callee.functions.start));
            callee.has_readers = system.has_readers(callee.functions.clone());
            for places in &mut system.places[callee.functions.clone()] {
                places.count += 1;
            }
        }
    }
}

impl StepSlot {
    /// `copies` counts the places of each condition, which has a copy of its function for each.
    fn new(graph: &Graph, step: Step, copies: &mut [usize], world: &mut World) -> Self {
        let callee = step.callee().map(|(system, part)| {
            let (desc, copies) = (
                graph.systems[system.index()].desc,
                &mut copies[system.index()],
            );
            let functions = match (desc.kind, part) {
                (SystemKind::Test | SystemKind::Count, _) => {
                    *copies += 1;
                    *copies - 1..*copies
                }
                (_, Part::Method(method)) => method as usize..method as usize + 1,
                (_, Part::Body) => functions_for(desc, Call::Body),
            };
            Callee {
                system: system.index(),
                functions,
                has_readers: false,
                is_last_place: false,
            }
        });
        let route = match step.op {
            Op::Apply => Route::Apply(Vec::new()),
            _ if step.alone => Route::Alone(Box::default()),
            _ => Route::Stage(0),
        };
        let state = PlanCell::new(StepState {
            gate: BlockGate::Closed,
            muted: false,
            commands: world.shrinkable(Queue::default()),
            faults: Vec::new(),
            block: Box::new(BlockState::NEW),
        });
        Self {
            step,
            callee,
            route,
            state,
        }
    }
}

impl SystemSlot {
    fn has_readers(&self, functions: Range<usize>) -> bool {
        let mut functions = self.instance.functions[functions].iter();
        functions.any(|it| !it.meta().cursors.is_empty())
    }

    /// Notes that a run has reached a step under this gate, and tells whether to call its functions.
    #[inline(always)]
    pub(super) fn reach(&mut self, callee: &Callee, muted: &mut bool, gate: BlockGate) -> bool {
        if callee.has_readers {
            let was_muted = core::mem::replace(muted, gate == BlockGate::Muted);
            for index in callee.functions.clone() {
                let meta = self.instance.functions[index].meta();
                self.places[index].reach(meta, was_muted, *muted, callee.is_last_place);
            }
        }
        gate == BlockGate::Open && self.enabled
    }

    /// Lets the readers hold events back only if they will run.
    pub(super) fn tune_readers(&self, started: bool) {
        let calls = self
            .instance
            .desc
            .functions
            .iter()
            .cycle()
            .map(|it| it.call);
        for ((function, places), call) in
            self.instance.functions.iter().zip(&self.places).zip(calls)
        {
            let has_other_turn = !started || call.is_switch();
            places.tune(function.meta(), self.enabled, has_other_turn);
        }
    }
}

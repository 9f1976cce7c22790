//! The steps of a plan with their state, and running one job.

use core::any::TypeId;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::blocks::BlockState;
use super::stage::Stage;
use crate::error::Fault;
use crate::plan::graph::{Count, Graph, Op, Part, Phase, Repetition, Step, SystemId};
use crate::plan::system::{Call, SystemKind};
use crate::query::split::Threads;

use crate::storage::cell::PlanCell;
use crate::storage::stamps::Tick;
use crate::system::callable::Callable;
use crate::system::cue::Taker;
use crate::system::input::Input;
use crate::system::instance::{Instance, functions_for};
use crate::system::memory::Memory;
use crate::system::param::Context;
use crate::world::World;
use crate::world::queue::Queue;
use crate::world::resource::Claim;

/// One system of a solver, however many places it stands in.
#[repr(C, align(64))]
pub(crate) struct SystemSlot {
    pub(crate) enabled: bool,
    pub(crate) instance: Instance,
    /// For each function, how many of its places outside `on_start` there are, and how many of those
    /// were under a false `when` when last reached.
    pub(crate) places: Box<[Places]>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Places {
    pub(super) all: u32,
    pub(super) muted: u32,
    /// The current run has reached one of them with the reader on.
    pub(super) was_on: bool,
}

/// Whether the steps under a guard run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    Open,
    /// They do not, and their readers keep their backlog.
    Closed,
    /// They are under a false `when`, so their readers miss what was sent.
    Muted,
}

/// What changes in a step as it runs.
pub(crate) struct StepState {
    /// Of a guard: its last verdict.
    pub(super) gate: Gate,
    /// Whether this place counts among the muted ones of its functions.
    pub(crate) muted: bool,
    pub(crate) block: BlockState,
    pub(super) commands: Queue,
    pub(super) faults: Vec<Fault>,
}

/// A step, with what the executor works out from the plan when a solver is made.
pub(crate) struct Task {
    pub(super) step: Step,
    /// The system that it calls, and the positions of the functions.
    pub(super) calls: Option<(SystemId, Range<usize>)>,
    /// That system has only one function.
    is_whole_system: bool,
    /// Its functions have readers, and the step is outside `on_start`.
    pub(super) listens: bool,
    /// No later step of the same update or group calls these functions.
    pub(super) is_last_place: bool,
    /// Of the first step of a stage: its position in the solver's stages.
    pub(super) stage: Option<usize>,
    /// Of an `Apply`: the steps whose commands it applies.
    pub(super) sources: Vec<usize>,
    pub(crate) state: PlanCell<StepState>,
}

/// What all steps of one stage share.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) world: *mut World,
    pub(super) input: Input,
    /// Each step's stamp is this plus its distance from the step `first`.
    pub(super) base: Tick,
    pub(super) first: usize,
    pub(super) threads: Threads,
}

// SAFETY: as for `Context`, which it makes.
unsafe impl Sync for Frame {}

impl Frame {
    #[inline(always)]
    pub(super) fn context(&self, step: usize, commands: &mut Queue) -> Context {
        Context {
            world: self.world,
            input: self.input,
            commands,
            now: self.base.plus(step - self.first),
            threads: self.threads,
        }
    }
}

/// Counts the changes to which functions a solver's steps call: switches and meters.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Edition(u64);

impl Edition {
    pub(super) fn advance(&mut self) {
        self.0 += 1;
    }
}

/// Its `unsafe` methods need a frame that is for the solver's world, with an input that fits. The
/// steps that they are given must be the only ones running, except those that the plan lets overlap
/// them, and all steps with an edge to them must have ended. So a step has its own state and its system
/// to itself, and may read the state of its guard.
pub(crate) struct Program {
    pub(crate) systems: Box<[PlanCell<SystemSlot>]>,
    pub(crate) tasks: Box<[Task]>,
    /// For each step with no guard, its [plain system](Task::plain_system). Most jobs have one, and so
    /// need not touch their task, which would crowd the cache.
    direct: Box<[Option<SystemId>]>,
    /// The systems that have readers.
    pub(super) readers: Box<[usize]>,
    /// The tuples, and contracts of tuples, that its systems name.
    pub(super) tuples: Box<[TypeId]>,
    /// Whether any step has faults.
    pub(super) faulted: AtomicBool,
    pub(super) edition: Edition,
}

impl Program {
    pub(super) fn new(graph: &Graph, world: &mut World, claim: &Claim) -> (Self, Vec<Stage>) {
        let mut tasks: Box<[Task]> = graph
            .steps
            .iter()
            .map(|step| Task::new(graph, *step))
            .collect();
        // A condition keeps its readers and its change records for each of its places.
        let mut copies = vec![0; graph.systems.len()];
        for (system, functions) in tasks.iter_mut().filter_map(|task| task.calls.as_mut()) {
            let (copies, desc) = (
                &mut copies[system.index()],
                graph.systems[system.index()].desc,
            );
            if matches!(desc.kind, SystemKind::Test | SystemKind::Count) {
                *functions = *copies..*copies + 1;
                *copies += 1;
            }
        }
        let slot = |(system, copies): (&crate::plan::graph::Scheduled, usize)| {
            let instance = Instance::new(system.desc, copies.max(1), world, Some(claim));
            SystemSlot {
                enabled: system.enabled,
                places: vec![Places::default(); instance.functions.len()].into(),
                instance,
            }
        };
        let mut systems: Vec<SystemSlot> = graph.systems.iter().zip(copies).map(slot).collect();
        let mut later = rustc_hash::FxHashSet::default();
        for section in graph
            .sections
            .iter()
            .rev()
            .filter(|it| it.phase != Phase::OnStart)
        {
            if matches!(section.phase, Phase::Group(_) | Phase::OnJobsComplete) {
                later.clear();
            }
            for task in tasks[section.steps()].iter_mut().rev() {
                let Some((system, functions)) = task.calls.clone() else {
                    continue;
                };
                task.is_last_place = later.insert((system, functions.start));
                let system = &mut systems[system.index()];
                system.places[functions.clone()]
                    .iter_mut()
                    .for_each(|places| places.all += 1);
                task.listens = system.instance.functions[functions]
                    .iter()
                    .any(|it| !it.memory().cursors.is_empty());
            }
        }
        let has = |system: usize, test: fn(&Memory) -> bool| {
            (systems[system].instance.functions.iter()).any(|it| test(it.memory()))
        };
        let readers = (0..systems.len()).filter(|it| has(*it, |memory| !memory.cursors.is_empty()));
        let readers = readers.collect();
        let tuples = systems.iter().flat_map(|it| it.instance.tuples()).collect();
        for (index, step) in graph.steps.iter().enumerate() {
            if let Op::Run {
                apply_at: Some(apply),
                ..
            } = step.op
            {
                tasks[apply.index()].sources.push(index);
            }
        }
        let direct = tasks
            .iter()
            .map(|task| task.plain_system().filter(|_| task.step.guard.is_none()));
        let (direct, mut stages) = (direct.collect(), Stage::all(graph));
        for (position, stage) in stages.iter_mut().enumerate() {
            let called = tasks[stage.steps.clone()]
                .iter()
                .filter_map(|task| task.calls.as_ref());
            stage.watchers = called
                .map(|(system, _)| system.index())
                .filter(|system| has(*system, |memory| memory.owed.is_watching()))
                .collect();
            tasks[stage.steps.start].stage = Some(position);
        }
        let systems = systems.into_iter().map(PlanCell::new).collect();
        (
            Self {
                systems,
                tasks,
                direct,
                readers,
                tuples,
                faulted: AtomicBool::new(false),
                edition: Edition::default(),
            },
            stages,
        )
    }

    /// The verdict of the guard of a step.
    #[inline(always)]
    pub(super) unsafe fn gate(&self, task: &Task) -> Gate {
        // SAFETY: the promise of this type's methods.
        task.step.guard.map_or(
            Gate::Open,
            |guard| unsafe { self.tasks[guard.index()].state.read() }.gate,
        )
    }

    /// The functions that a step is to call now: none, if its gate is shut, or its system is disabled
    /// or not ready.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the plan gives the step its system")]
    pub(super) unsafe fn admit(
        &self,
        index: usize,
        state: &mut StepState,
        gate: Gate,
        frame: &Frame,
    ) -> &mut [Callable] {
        let task = &self.tasks[index];
        let Some((system, functions)) = &task.calls else {
            return &mut [];
        };
        // SAFETY: the promise of this type's methods.
        let system = unsafe { self.systems[system.index()].write() };
        if task.listens {
            system.listen(functions.clone(), task.is_last_place, state, gate);
        }
        if gate != Gate::Open || !system.enabled {
            return &mut [];
        }
        let context = frame.context(index, &mut state.commands);
        // SAFETY: the plan grants the step the accesses of its functions.
        if unsafe { (system.instance).is_ready(functions.clone(), context, &mut state.faults) } {
            &mut system.instance.functions[functions.clone()]
        } else {
            self.note_faults(state);
            &mut []
        }
    }

    /// Runs a job or evaluates a guard, on this thread.
    #[inline(always)]
    pub(super) unsafe fn run_step(&self, index: usize, frame: &Frame) {
        // SAFETY: the promise of this type's methods. `direct` was made from these very lists.
        unsafe {
            let Some(system) = self.direct[index] else {
                return self.run_any_step(index, frame);
            };
            let system = self.systems.get_unchecked(system.index()).write();
            if system.enabled {
                let (state, function) = (
                    self.tasks.get_unchecked(index).state.write(),
                    system.instance.functions.get_unchecked_mut(0),
                );
                let called =
                    function.call(frame.context(index, &mut state.commands), &mut state.faults);
                if called.is_none() || function.is_fallible() {
                    self.note_faults(state);
                }
            }
        }
    }

    /// Gives `take` cues that together do what a step does when its gate is open, and tells whether it
    /// got them all.
    pub(super) unsafe fn cue_step(&self, index: usize, world: &World, take: Taker<'_>) -> bool {
        let Some(system) = self.tasks[index].plain_system() else {
            return false;
        };
        // SAFETY: the promise of this type's methods.
        unsafe {
            let system = self.systems[system.index()].write();
            !system.enabled || system.instance.functions[0].cue(world, take)
        }
    }

    #[inline(never)]
    unsafe fn run_any_step(&self, index: usize, frame: &Frame) {
        let task = &self.tasks[index];
        // SAFETY: the promise of this type's methods.
        unsafe {
            let (state, gate) = (task.state.write(), self.gate(task));
            let mut answer = 0;
            for function in self.admit(index, state, gate, frame) {
                answer = function
                    .call(frame.context(index, &mut state.commands), &mut state.faults)
                    .unwrap_or(0);
            }
            if let Op::Test(_, test) = task.step.op {
                state.gate = if gate == Gate::Open {
                    state.block.judge(test, answer != 0)
                } else {
                    gate
                };
            }
            self.note_faults(state);
        }
    }

    #[inline(always)]
    pub(super) fn note_faults(&self, state: &StepState) {
        if !state.faults.is_empty() {
            self.faulted.store(true, Relaxed);
        }
    }
}

impl Task {
    /// The system of a job that has nothing to do but to call that system's only function.
    fn plain_system(&self) -> Option<SystemId> {
        match (self.step.op, &self.calls) {
            (Op::Run { .. }, Some((system, functions)))
                if self.is_whole_system && *functions == (0..1) && !self.listens =>
            {
                Some(*system)
            }
            _ => None,
        }
    }

    fn new(graph: &Graph, step: Step) -> Self {
        let body = |system: SystemId| {
            (
                system,
                functions_for(graph.systems[system.index()].desc, Call::Body),
            )
        };
        let calls = match step.op {
            Op::Run {
                system,
                part: Part::Method(method),
                ..
            } => Some((system, method as usize..method as usize + 1)),
            Op::Run {
                system,
                part: Part::Body,
                ..
            }
            | Op::Test(system, _) => Some(body(system)),
            Op::Loop {
                repetition: Repetition::Repeat(count) | Repetition::Substeps(count),
                ..
            } => match count {
                Count::Condition(system) => Some(body(system)),
                Count::Constant(_) => None,
            },
            Op::Loop { .. } | Op::Apply => None,
        };
        let state = StepState {
            gate: Gate::Closed,
            muted: false,
            block: BlockState::NEW,
            commands: Queue::default(),
            faults: Vec::new(),
        };
        Self {
            step,
            is_whole_system: (calls.as_ref())
                .is_some_and(|(system, _)| graph.systems[system.index()].desc.functions.len() == 1),
            calls,
            listens: false,
            is_last_place: false,
            stage: None,
            sources: Vec::new(),
            state: PlanCell::new(state),
        }
    }
}

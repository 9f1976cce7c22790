//! The planner's output: a flat program that the executor follows.
//!
//! Running the steps of a [`Section`] top to bottom defines its result. A maximal run of steps that
//! are not [`Step::alone`], within one loop body, is a *stage*: its steps may overlap in any way that
//! keeps their [`Edge`]s.

use core::any::Any;
use core::ops::Range;

use crate::meta::data::Data;
use crate::meta::system::{Call, Function, SystemDesc, SystemKind};

/// A position in [`Graph::systems`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SystemId(pub(crate) u32);

/// A position in [`Graph::steps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepId(pub(crate) u32);

impl SystemId {
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl StepId {
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which functions of a system a step calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// All whose call is `Call::Body`.
    Body,
    /// The action method at this position in `SystemDesc::functions`.
    Method(u32),
}

/// What a guard asks of its condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// `when(c)`.
    When,
    /// `when(!c)`.
    WhenNot,
    /// `on_enter(c)`.
    OnEnter,
    /// `on_exit(c)`.
    OnExit,
    /// `during(pattern)`, which is a `when`.
    During,
    /// The condition of `repeat_while`, which is asked at the start of each round.
    While,
}

impl Test {
    /// What is written before the condition.
    pub(super) const fn opening(self) -> &'static str {
        match self {
            Self::When => "when(",
            Self::WhenNot => "when(!",
            Self::OnEnter => "on_enter(",
            Self::OnExit => "on_exit(",
            Self::During => "during(",
            Self::While => "while(",
        }
    }
}

/// How the answers of several conditions combine.
#[derive(Debug)]
pub struct Formula {
    /// The text before each condition, and after the last.
    pub text: &'static [&'static str],
    /// The result, given the answer of the condition at each position.
    pub holds: fn(&dyn Fn(usize) -> bool) -> bool,
}

impl Formula {
    /// The number of conditions.
    pub(crate) const fn operands(&self) -> usize {
        self.text.len() - 1
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// The head of an `entering` or a `leaving`.
#[derive(Debug)]
pub struct Transition {
    pub(crate) is_entering: bool,
    /// As it is written.
    pub(crate) label: &'static str,
    pub(crate) state: &'static Data,
    /// The values that it runs for. The planner only passes this on.
    pub(crate) pattern: &'static (dyn Any + Send + Sync),
}

impl PartialEq for Transition {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label && self.state.ty.is(other.state.ty)
    }
}

impl Eq for Transition {}

/// The `n` of `repeat(n)` or `substeps(n)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// A constant.
    Constant(u32),
    /// A condition that returns `u32`.
    Condition(SystemId),
}

/// How often a loop's body runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repetition {
    /// `repeat(n)`.
    Repeat(Count),
    /// `substeps(n)`.
    Substeps(Count),
    /// `repeat_while(c, max = n)`. The body starts with the test of `c`, which guards the rest of it.
    While(u32),
    /// `fixed(hz, max_steps = n)`.
    Fixed {
        /// Steps a second: finite and above zero.
        hz: f64,
        /// The most steps in one call.
        max_steps: u32,
    },
}

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// Calls a job or an action, or brings an index up to date.
    Run {
        /// Whose functions.
        system: SystemId,
        /// Which of them.
        part: Part,
        /// The later [`Op::Apply`] that applies its commands, if it takes `Commands`.
        apply_at: Option<StepId>,
        /// It may run tile by tile with the step before it, and with all that one is fused with.
        fused: bool,
    },
    /// Evaluates a condition, for the steps whose guard this is.
    Test(SystemId, Test),
    /// Evaluates a condition, for the [`Op::Decide`] that follows.
    Ask(SystemId),
    /// Like [`Op::Test`], for the answers of the steps just before it.
    Decide(&'static Formula, Test),
    /// Applies, in step order, the commands of the steps that name it.
    Apply,
    /// Runs the steps from the next one up to, and not including, `end`.
    Loop {
        /// How often.
        repetition: Repetition,
        /// The first step after the body.
        end: StepId,
    },
}

/// One instruction of the program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// What it does.
    pub op: Op,
    /// The innermost [`Op::Test`] or [`Op::Decide`] around it, which must have passed. An [`Op::Apply`] needs none.
    pub guard: Option<StepId>,
    /// It runs on the calling thread with nothing beside it: an action, a job with `&mut World`, an
    /// [`Op::Apply`] or an [`Op::Loop`].
    pub alone: bool,
}

impl Step {
    pub(super) const APPLY: Self = Self {
        op: Op::Apply,
        guard: None,
        alone: true,
    };

    /// The system or the condition that it calls.
    pub(crate) const fn callee(&self) -> Option<(SystemId, Part)> {
        match self.op {
            Op::Run { system, part, .. } => Some((system, part)),
            Op::Test(condition, _)
            | Op::Ask(condition)
            | Op::Loop {
                repetition:
                    Repetition::Repeat(Count::Condition(condition))
                    | Repetition::Substeps(Count::Condition(condition)),
                ..
            } => Some((condition, Part::Body)),
            Op::Loop { .. } | Op::Decide(..) | Op::Apply => None,
        }
    }
}

/// `to` starts only after `from` has ended. `from` is the earlier step.
///
/// Within a stage, edges connect (perhaps through others) every two steps that conflict, every two
/// that take `Commands`, two runs of one system, a guard and its steps, and every stated order.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The earlier step.
    pub from: StepId,
    /// The later step.
    pub to: StepId,
    /// Why.
    pub rule: Rule,
}

/// The reason for an [`Edge`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The two steps can reach the same data, and one writes.
    Access,
    /// Both take `Commands`.
    Commands,
    /// Both use one system's state.
    SameSystem,
    /// The first is the second's guard.
    Guard,
    /// An `after`.
    After,
    /// A `before`.
    Before,
    /// Different `order`s in a `parallel` block.
    Order,
    /// Both wait for one long block, and the first waits on behalf of the second.
    Relay,
    /// The first brings an index up to date, and the second reads it.
    Index,
}

/// What a section is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// `on_start`.
    OnStart,
    /// `on_scheduling`.
    OnScheduling,
    /// `jobs`.
    Jobs,
    /// `on_jobs_complete`.
    OnJobsComplete,
    /// A `group`.
    Group(&'static str),
    /// An `entering` or a `leaving`.
    Transition(&'static Transition),
}

/// The steps of one phase or group. All its commands are applied by its end.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    /// What it is for.
    pub phase: Phase,
    /// Its first step.
    pub start: StepId,
    /// The first step after it.
    pub end: StepId,
}

impl Section {
    pub(crate) const fn steps(&self) -> Range<usize> {
        self.start.index()..self.end.index()
    }
}

/// A system that a plan runs, however many places it stands in.
#[derive(Clone, Copy, Debug)]
pub struct Scheduled {
    /// Its description.
    pub desc: &'static SystemDesc,
    /// Its name, with generic arguments.
    pub name: &'static str,
    /// Whether it starts enabled.
    pub enabled: bool,
}

/// All that the executor needs of a plan.
#[derive(Clone, Copy, Debug)]
pub struct Graph {
    /// The solver's name.
    pub name: &'static str,
    /// Jobs, actions, conditions and indexes, each once.
    pub systems: &'static [Scheduled],
    /// The program.
    pub steps: &'static [Step],
    /// The orders that overlapping steps must keep, sorted by `to`.
    pub edges: &'static [Edge],
    /// The four phases in running order, empty ones too, then the groups as written, and then each
    /// `entering` and `leaving`.
    pub sections: &'static [Section],
}

impl Graph {
    const PHASES: usize = 4;

    pub(crate) fn groups(&self) -> &'static [Section] {
        let rest = &self.sections[Self::PHASES..];
        &rest[..rest.partition_point(|it| matches!(it.phase, Phase::Group(_)))]
    }

    /// Each `entering` and `leaving`, with its steps.
    pub(crate) fn transitions(&self) -> impl Iterator<Item = (&'static Transition, Range<usize>)> {
        self.sections
            .iter()
            .filter_map(|section| match section.phase {
                Phase::Transition(transition) => Some((transition, section.steps())),
                _ => None,
            })
    }

    /// The steps of `on_start`, and those of every update.
    pub(crate) fn update_steps(&self) -> [Range<usize>; 2] {
        let on_start = self.sections[0].steps();
        let end = self.sections[Self::PHASES - 1].end.index();
        [on_start.clone(), on_start.end..end]
    }

    /// The positions of the jobs and actions in `on_start`.
    pub(crate) fn starters(&self) -> Vec<usize> {
        let systems = self.steps[self.sections[0].steps()]
            .iter()
            .filter_map(|step| match step.op {
                Op::Run { system, .. } => Some(system.index()),
                _ => None,
            });
        systems
            .filter(|it| self.systems[*it].desc.kind != SystemKind::Index)
            .collect()
    }

    /// The guards around a step, innermost first.
    pub(crate) fn guards_of(&self, step: usize) -> impl Iterator<Item = usize> {
        let guard = |step: &usize| self.steps[*step].guard.map(StepId::index);
        core::iter::successors(guard(&step), guard)
    }

    /// The steps of each stage. A stage ends before a step that runs alone, or with a loop or a section.
    pub(crate) fn stages(&self) -> impl Iterator<Item = Range<usize>> {
        let mut is_end = vec![false; self.steps.len() + 1];
        for section in self.sections {
            is_end[section.end.index()] = true;
        }
        for (index, step) in self.steps.iter().enumerate().filter(|(_, step)| step.alone) {
            (is_end[index], is_end[index + 1]) = (true, true);
            if let Op::Loop { end, .. } = step.op {
                is_end[end.index()] = true;
            }
        }
        let ends = (1..is_end.len()).filter(move |end| is_end[*end]);
        let ranges = ends.scan(0, |start, end| Some(core::mem::replace(start, end)..end));
        ranges.filter(|range| !self.steps[range.start].alone)
    }

    pub(crate) fn edges_to(&self, step: usize) -> &'static [Edge] {
        let [start, end] =
            [step, step + 1].map(|step| self.edges.partition_point(|edge| edge.to.index() < step));
        &self.edges[start..end]
    }

    /// The functions that a step calls.
    pub(crate) fn functions_of(&self, step: usize) -> impl Iterator<Item = &'static Function> {
        self.steps[step]
            .callee()
            .into_iter()
            .flat_map(|(system, part)| {
                let functions = self.systems[system.index()].desc.functions.iter().zip(0..);
                functions.filter_map(move |(function, index)| match part {
                    Part::Body => (function.call == Call::Body).then_some(function),
                    Part::Method(method) => (index == method).then_some(function),
                })
            })
    }
}

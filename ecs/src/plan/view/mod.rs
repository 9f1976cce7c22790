//! A plan as people and tools see it. Unlike the rest of `plan`, this runs only when it is asked to.

mod build;
mod cause;
mod diagram;
mod splitting;
mod text;

pub use self::splitting::Splitting;

use super::graph::Phase;
use super::registry::{Plan, SystemInfo};

impl Plan {
    /// The phases in running order, the groups, and then each `entering` and `leaving`, with their steps and
    /// edges. Empty phases are left out. This is worked out on every call, so keep the result.
    pub fn sections(&self) -> Vec<SectionInfo> {
        let sections = self.graph.sections.iter();
        sections
            .filter(|section| {
                section.start < section.end || matches!(section.phase, Phase::Group(_))
            })
            .map(|section| build::section(self, section))
            .collect()
    }
}

/// A phase or a group of a [`Plan`].
#[derive(Clone, Debug)]
pub struct SectionInfo {
    phase: Phase,
    steps: Vec<StepInfo>,
    edges: Vec<EdgeInfo>,
    blocks: Vec<BlockInfo>,
}

impl SectionInfo {
    /// The phase's keyword, such as `jobs` or `entering(Screen::Play)`, or the group's name.
    pub fn name(&self) -> &'static str {
        match self.phase {
            Phase::OnStart => "on_start",
            Phase::OnScheduling => "on_scheduling",
            Phase::Jobs => "jobs",
            Phase::OnJobsComplete => "on_jobs_complete",
            Phase::Group(name) => name,
            Phase::Transition(transition) => transition.label,
        }
    }

    /// Whether it is a group, which has a method of its own, rather than a phase of `update`.
    pub fn is_group(&self) -> bool {
        matches!(self.phase, Phase::Group(_))
    }

    /// Whether it is an `entering` or a `leaving`, which runs only when its state changes.
    pub fn is_transition(&self) -> bool {
        matches!(self.phase, Phase::Transition(_))
    }

    /// Its steps, in the order that defines the result.
    pub fn steps(&self) -> &[StepInfo] {
        &self.steps
    }

    /// What waits for what, sorted by the later step. Two steps may overlap unless a path of edges
    /// joins them. No edge is implied by the others.
    pub fn edges(&self) -> &[EdgeInfo] {
        &self.edges
    }

    /// Its blocks and nested schedules, each before those inside it. Plain lists are left out.
    pub fn blocks(&self) -> &[BlockInfo] {
        &self.blocks
    }

    fn title(&self) -> String {
        if self.is_group() {
            format!("group {}", self.name())
        } else {
            self.name().to_owned()
        }
    }

    /// Its steps, with the starts and ends of blocks between them.
    fn walk(&self) -> Vec<Visit<'_>> {
        let (mut visits, mut open) = (Vec::new(), Vec::<&BlockInfo>::new());
        let mut blocks = self.blocks.iter().peekable();
        for (index, step) in self.steps.iter().enumerate() {
            while let Some(block) = blocks.next_if(|block| block.steps.start == index) {
                visits.push(Visit::Open(block));
                open.push(block);
            }
            visits.push(Visit::Step(index, step));
            while open.pop_if(|block| block.steps.end == index + 1).is_some() {
                visits.push(Visit::Close);
            }
        }
        visits
    }
}

enum Visit<'a> {
    Open(&'a BlockInfo),
    Step(usize, &'a StepInfo),
    Close,
}

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StepKind {
    /// Runs a job.
    Job,
    /// Runs an action, or an action method of a stateful system.
    Action,
    /// Evaluates a condition of `when` or one of its kin, or combines the answers of several.
    Condition,
    /// Brings an index up to date, for the readers that follow.
    Index,
    /// Applies commands.
    Commands,
    /// Starts `repeat`, `repeat_while`, `substeps` or `fixed`.
    LoopStart,
    /// Ends one round of those.
    LoopEnd,
}

/// One step of a [`SectionInfo`].
#[derive(Clone, Debug)]
pub struct StepInfo {
    kind: StepKind,
    label: String,
    system: Option<SystemInfo>,
    fusion: Option<usize>,
    starts_disabled: bool,
}

impl StepInfo {
    /// What it does.
    pub fn kind(&self) -> StepKind {
        self.kind
    }

    /// A short text for it, such as `fall`, `when(!paused)` or `apply commands of emit`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The system or condition that it calls, or the index that it updates.
    pub fn system(&self) -> Option<SystemInfo> {
        self.system
    }

    /// If it is fused, the number of its group, from 1 in each section. The jobs of a group may run
    /// tile by tile, while their rows are in cache.
    pub fn fusion(&self) -> Option<usize> {
        self.fusion
    }

    /// If it runs a per-entity job, whether that splits.
    pub fn splitting(&self) -> Option<Splitting> {
        let job = self.system.filter(|_| self.kind == StepKind::Job);
        job?.splitting()
    }

    /// What is worth saying beside the label.
    fn notes(&self) -> Vec<String> {
        let action = (self.kind == StepKind::Action).then(|| "action".to_owned());
        let splitting = self.splitting().map(|it| it.to_string());
        let fusion = self.fusion.map(|group| format!("fusion {group}"));
        let disabled = self.starts_disabled.then(|| "starts disabled".to_owned());
        [action, splitting, fusion, disabled]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// One step of a [`SectionInfo`] waits for another.
#[derive(Clone, Debug)]
pub struct EdgeInfo {
    from: usize,
    to: usize,
    cause: String,
}

impl EdgeInfo {
    /// The position of the earlier step in [`SectionInfo::steps`].
    pub fn from(&self) -> usize {
        self.from
    }

    /// The position of the step that waits.
    pub fn to(&self) -> usize {
        self.to
    }

    /// The access or rule behind it, such as `Velocity (write, read)` or `after`.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// A block or a nested schedule in a [`SectionInfo`].
#[derive(Clone, Debug)]
pub struct BlockInfo {
    label: String,
    steps: core::ops::Range<usize>,
    /// Its first step is its condition or the start of its loop, and has the same label.
    headed: bool,
}

impl BlockInfo {
    /// A short text for it, such as `parallel`, `Physics`, `slot(extra)` or `repeat(3)`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The positions of its steps in [`SectionInfo::steps`]. Never empty.
    pub fn steps(&self) -> core::ops::Range<usize> {
        self.steps.clone()
    }
}

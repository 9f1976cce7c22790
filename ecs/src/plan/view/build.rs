//! Turns the executor's program into steps and edges that can be shown.

use core::ops::Range;

use super::{BlockInfo, EdgeInfo, SectionInfo, StepInfo, StepKind, cause};
use crate::plan::graph::{Count, Edge, Op, Part, Repetition, Section, SystemId, Test};
use crate::plan::registry::{Plan, RegionKind};

pub(super) fn section(plan: &Plan, section: &Section) -> SectionInfo {
    let info = SectionInfo {
        phase: section.phase,
        steps: Vec::new(),
        edges: Vec::new(),
        blocks: Vec::new(),
    };
    let mut builder = Builder {
        plan,
        start: section.start.index(),
        info,
        shown: Vec::new(),
        barrier: None,
        fusions: 0,
    };
    let mut regions = plan
        .regions
        .iter()
        .filter(|region| section.steps().contains(&region.start.index()))
        .peekable();
    // The blocks around the current step, and where each ends in the program.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut stage = section.start.index();
    for index in section.steps() {
        while let Some(region) = regions.next_if(|region| region.start.index() == index) {
            let (label, headed) = match region.kind {
                RegionKind::Parallel => ("parallel".to_owned(), false),
                RegionKind::Schedule(ty) => (ty.to_string(), false),
                RegionKind::Slot(name) => (format!("slot({name})"), false),
                RegionKind::Headed => (builder.label(index), true),
            };
            let start = builder.info.steps.len();
            open.push((builder.info.blocks.len(), region.end.index()));
            builder.info.blocks.push(BlockInfo {
                label,
                steps: start..start,
                headed,
            });
        }
        builder.add_step(index);
        if plan.graph.steps[index].alone {
            builder.end_stage(stage..index);
            stage = index + 1;
        }
        while let Some((block, _)) = open.pop_if(|(_, end)| *end == index + 1) {
            let info = &builder.info.blocks[block];
            if info.headed && builder.info.steps[info.steps.start].kind == StepKind::LoopStart {
                let keyword = info.label.split('(').next().unwrap_or_default();
                builder.info.steps.push(StepInfo {
                    kind: StepKind::LoopEnd,
                    label: format!("end of {keyword}"),
                    system: None,
                    fusion: None,
                    starts_disabled: false,
                });
                builder.end_stage(stage..index + 1);
                stage = index + 1;
            }
            builder.info.blocks[block].steps.end = builder.info.steps.len();
        }
    }
    builder.connect(stage..section.end.index());
    builder.info
}

struct Builder<'a> {
    plan: &'a Plan,
    /// The first step of the section in the program.
    start: usize,
    info: SectionInfo,
    /// For each step of the program, its position among those shown, which include loops' ends.
    shown: Vec<usize>,
    /// The last step that runs alone.
    barrier: Option<usize>,
    fusions: usize,
}

impl Builder<'_> {
    fn add_step(&mut self, index: usize) {
        let steps = self.plan.graph.steps;
        let system = steps[index].callee().map(|(id, _)| self.plan.system(id));
        let kind = match steps[index].op {
            Op::Run {
                part: Part::Body, ..
            } if system.is_some_and(|system| system.is_job()) => StepKind::Job,
            Op::Run { .. } if system.is_some_and(|system| system.is_index()) => StepKind::Index,
            Op::Run { .. } => StepKind::Action,
            Op::Test(..) | Op::Ask(_) | Op::Decide(..) => StepKind::Condition,
            Op::Apply => StepKind::Commands,
            Op::Loop { .. } => StepKind::LoopStart,
        };
        let op = |index: usize| steps.get(index).map(|step| step.op);
        let fused = |index| matches!(op(index), Some(Op::Run { fused: true, .. }));
        self.fusions += usize::from(!fused(index) && fused(index + 1));
        let fusion = (fused(index) || fused(index + 1)).then_some(self.fusions);
        let starts_disabled =
            system.is_some_and(|system| !self.plan.graph.systems[system.index()].enabled);
        self.shown.push(self.info.steps.len());
        self.info.steps.push(StepInfo {
            kind,
            label: self.label(index),
            system,
            fusion,
            starts_disabled,
        });
    }

    /// A system's name, with its module if the plan has a namesake.
    fn name(&self, id: SystemId) -> String {
        let system = self.plan.system(id);
        let mut others = self.plan.systems().filter(|other| other.id() != id);
        if others.any(|other| other.name() == system.name()) {
            format!("{}::{}", system.module(), system.name())
        } else {
            system.name().to_owned()
        }
    }

    fn label(&self, index: usize) -> String {
        let steps = self.plan.graph.steps;
        let count = |count| match count {
            Count::Constant(count) => count.to_string(),
            Count::Condition(condition) => self.name(condition),
        };
        match steps[index].op {
            Op::Run { system, part, .. } => match part {
                Part::Body if self.plan.system(system).is_index() => {
                    format!("update index {}", self.name(system))
                }
                Part::Body => self.name(system),
                Part::Method(method) => {
                    let function = &self.plan.system(system).desc().functions[method as usize];
                    format!("{}::{}", self.name(system), function.method)
                }
            },
            Op::Test(pattern, Test::During) => {
                format!("during({})", self.plan.system(pattern).name())
            }
            Op::Ask(condition) => self.name(condition),
            Op::Decide(formula, test) => {
                let operands = (index - formula.operands()..index).map(|it| self.label(it));
                let parts = formula.text.iter().zip(operands.chain([")".to_owned()]));
                parts.fold(test.opening().to_owned(), |all, (text, operand)| {
                    all + text + &operand
                })
            }
            Op::Test(condition, test) => format!("{}{})", test.opening(), self.name(condition)),
            Op::Loop { repetition, .. } => match repetition {
                Repetition::Repeat(times) => format!("repeat({})", count(times)),
                Repetition::Substeps(times) => format!("substeps({})", count(times)),
                Repetition::While(max) => format!("repeat_while(max = {max})"),
                Repetition::Fixed { hz, max_steps } => {
                    format!("fixed({hz}, max_steps = {max_steps})")
                }
            },
            Op::Apply => {
                let sources = (self.start..index).filter(|source| {
                    matches!(steps[*source].op, Op::Run { apply_at: Some(at), .. } if at.index() == index)
                });
                let names: Vec<_> = sources.map(|source| self.label(source)).collect();
                format!("apply commands of {}", cause::abridged(&names))
            }
        }
    }

    /// Joins a stage to the step that was added last, which runs alone.
    fn end_stage(&mut self, stage: Range<usize>) {
        let to = self.info.steps.len() - 1;
        let mut last = self.connect(stage);
        if last.is_empty() {
            last.extend(self.barrier);
        }
        for from in last {
            let cause = self.alone(to).to_owned();
            self.info.edges.push(EdgeInfo { from, to, cause });
        }
        self.barrier = Some(to);
    }

    /// Why the step shown at `position` overlaps nothing.
    fn alone(&self, position: usize) -> &'static str {
        match self.info.steps[position].kind {
            StepKind::Commands => "commands apply",
            StepKind::LoopStart => "loop starts",
            StepKind::LoopEnd => "loop ends",
            StepKind::Job => "&mut World",
            StepKind::Action | StepKind::Condition | StepKind::Index => "actions run alone",
        }
    }

    /// Adds those edges of a stage that no others imply, and returns the steps that none waits for.
    fn connect(&mut self, stage: Range<usize>) -> Vec<usize> {
        let shown = |index: usize| self.shown[index - self.start];
        let width = stage.len().div_ceil(64);
        let mut ancestors = vec![0u64; stage.len() * width];
        let mut awaited = vec![false; stage.len()];
        for step in stage.clone() {
            let mut edges: Vec<&Edge> = self.plan.graph.edges_to(step).iter().collect();
            // An edge can only be implied through a later step, so the later ones go first.
            edges.sort_by_key(|edge| core::cmp::Reverse(edge.from));
            let (earlier, own) = ancestors.split_at_mut((step - stage.start) * width);
            edges.retain(|edge| {
                let from = edge.from.index() - stage.start;
                let needed = own[from / 64] >> (from % 64) & 1 == 0;
                own.iter_mut()
                    .zip(&earlier[from * width..][..width])
                    .for_each(|(own, theirs)| *own |= theirs);
                own[from / 64] |= 1 << (from % 64);
                awaited[from] = true;
                needed
            });
            let to = shown(step);
            if let (true, Some(from)) = (edges.is_empty(), self.barrier) {
                let cause = self.alone(from).to_owned();
                self.info.edges.push(EdgeInfo { from, to, cause });
            }
            for edge in edges.into_iter().rev() {
                let (from, cause) = (shown(edge.from.index()), cause::of(self.plan, edge));
                self.info.edges.push(EdgeInfo { from, to, cause });
            }
        }
        stage
            .zip(awaited)
            .filter(|(_, awaited)| !awaited)
            .map(|(index, _)| shown(index))
            .collect()
    }
}

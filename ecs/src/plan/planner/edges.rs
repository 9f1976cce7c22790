//! Connects the steps that may not overlap, refuses those that nothing orders, and marks fusion.

use super::size::MAX_EDGES;
use super::usage::WORLD;
use super::{IndexRange, Outcome, Planner, StepNotes, What};
use crate::plan::buffer::{NONE, attempt, each};
use crate::plan::conflict::Place;
use crate::plan::explain::explain;
use crate::plan::graph::{Edge, Op, Rule, StepId};
use crate::plan::message::Word::{self, Number};
use crate::plan::message::{Code, Message};

/// A stated order on more steps than this is relayed, to keep the edges from growing as a product.
const MAX_FAN_IN: usize = 16;

/// What the current step may overlap or fuse with.
struct StageState {
    step: usize,
    /// The first step of the stage, or the one after `step` if that runs alone.
    start: usize,
    /// The first step of the group that `step` can still be fused with, or `step` itself.
    fusion_start: usize,
    /// The last step that takes `Commands`.
    last_commands: usize,
    /// Some step so far takes `&World`.
    reads_world: bool,
}

impl Planner<'_> {
    pub(super) const fn connect(&mut self) -> Outcome {
        each!(for section in (0..self.sections.len) {
            let steps = self.sections.items[section].steps();
            let (start, end) = (steps.start, steps.end);
            let mut stage = StageState {
                step: start,
                start,
                fusion_start: start,
                last_commands: NONE,
                reads_world: false,
            };
            each!(for step in (start..end) {
                if self.steps.items[step].alone {
                    stage.start = step + 1;
                }
                stage.step = step;
                attempt!(self.connect_step(&mut stage));
                if self.notes.items[step].ends_loop {
                    stage.start = step + 1;
                }
            });
        });
        if self.edges.overflowed() {
            let template = "The jobs of this plan need more than {0} edges between them.\n\
                            Split the solver, or move some of them to a group.";
            let words = [Number(MAX_EDGES as i128)];
            return self.fail_at(0, Message::new(Code::TooLarge, template, &words));
        }
        Ok(())
    }

    const fn connect_step(&mut self, stage: &mut StageState) -> Outcome {
        let step = stage.step;
        let (notes, guard) = (self.notes.items[step], self.steps.items[step].guard);
        if !self.follows_fusible(stage) {
            stage.fusion_start = step;
        }
        if notes.entry == NONE || self.edges.overflowed() {
            return Ok(());
        }
        self.connect_stated(stage, notes.entry);
        attempt!(self.connect_system(stage, &notes));
        let IndexRange { start, end } = notes.accesses;
        each!(for access in (start..end) {
            if self.forest.nodes[access].slot != NONE {
                attempt!(self.connect_access(stage, &notes, access));
            } else if let Place::Index(index) = self.access_set.accesses.items[access].place {
                let index = self.subject(index.ty);
                self.add_edge(stage, self.subjects.items[index].last_step, Rule::Index);
            }
        });
        if notes.has_commands {
            self.add_edge(stage, stage.last_commands, Rule::Commands);
            stage.last_commands = step;
        }
        if step > 0 && matches!(self.steps.items[step - 1].op, Op::Ask(_)) {
            self.add_edge(stage, step - 1, Rule::Guard);
        }
        if let Some(guard) = guard {
            self.add_edge(stage, guard.index(), Rule::Guard);
        }
        if let Op::Run { fused, .. } = &mut self.steps.items[step].op {
            *fused = stage.fusion_start < step;
        }
        Ok(())
    }

    /// Whether this step and the one before it could be fused, if their accesses allow it.
    const fn follows_fusible(&self, stage: &StageState) -> bool {
        let (step, notes, steps) = (stage.step, &*self.notes.items, &*self.steps.items);
        step > stage.start
            && notes[step].tiles
            && notes[step - 1].tiles
            && match (steps[step].guard, steps[step - 1].guard) {
                (Some(a), Some(b)) => a.0 == b.0,
                (None, None) => true,
                _ => false,
            }
    }

    const fn add_edge(&mut self, stage: &StageState, from: usize, rule: Rule) {
        let to = stage.step;
        if stage.start <= from && from < to && self.notes.items[from].last_successor != to {
            self.notes.items[from].last_successor = to;
            self.edges.push(pack(from, to, rule));
        }
    }

    /// Adds the edges for the stated orders of `entry` and of all that is around it.
    const fn connect_stated(&mut self, stage: &StageState, mut entry: usize) {
        while entry != NONE {
            let this = &self.entries.items[entry];
            let (mut next, lower_rank, parent) =
                (this.incoming, this.sorting.lower_rank, this.parent);
            let own_start = this.steps.start;
            while next != NONE {
                let stated = self.stated_orders.items[next];
                let earlier = self.entries.items[stated.from].steps;
                self.wait_for(stage, earlier, own_start, stated.rule);
                next = stated.next_incoming;
            }
            if lower_rank.start < lower_rank.end {
                self.wait_for(stage, lower_rank, lower_rank.end, Rule::Order);
            }
            entry = parent;
        }
    }

    /// `relay` is the first of the steps that must wait for `earlier`.
    const fn wait_for(
        &mut self,
        stage: &StageState,
        earlier: IndexRange,
        relay: usize,
        rule: Rule,
    ) {
        let start = if earlier.start > stage.start {
            earlier.start
        } else {
            stage.start
        };
        if earlier.end > start + MAX_FAN_IN && relay != stage.step {
            return self.add_edge(stage, relay, Rule::Relay);
        }
        each!(for from in (start..earlier.end) {
            self.add_edge(stage, from, rule);
        });
    }

    /// Orders a step after the previous run of its system, since the two share state.
    const fn connect_system(&mut self, stage: &mut StageState, notes: &StepNotes) -> Outcome {
        let entry = &self.entries.items[notes.entry];
        if notes.subject == NONE {
            return Ok(());
        }
        let subject = &mut self.subjects.items[notes.subject];
        let previous = core::mem::replace(&mut subject.last_step, stage.step);
        if previous == NONE {
            return Ok(());
        }
        // A condition or an index only reads, so it does not matter which of its runs comes first.
        let has_state = matches!(entry.what, What::System(_)) && entry.subject == notes.subject;
        if has_state && self.is_ambiguous(previous, notes) {
            let earlier = self.notes.items[previous].entry;
            let reason = "they are two runs of one system, which share its state";
            return self.fail_ambiguous(earlier, notes.entry, reason, &[]);
        }
        if previous >= stage.fusion_start {
            stage.fusion_start = stage.step;
        }
        self.add_edge(stage, previous, Rule::SameSystem);
        Ok(())
    }

    const fn connect_access(
        &mut self,
        stage: &mut StageState,
        notes: &StepNotes,
        access: usize,
    ) -> Outcome {
        let ours = self.access_set.accesses.items[access];
        let own_slot = self.forest.nodes[access].slot;
        let writes = ours.writes();
        if writes && matches!(ours.place, Place::World) {
            return Ok(());
        }
        // Earlier stages have ended, but a `parallel` block must be unambiguous across them too.
        let horizon = if notes.parallel_start < stage.start {
            notes.parallel_start
        } else {
            stage.start
        };
        self.forest
            .search(&self.access_set, own_slot, access, horizon);
        stage.reads_world |= own_slot == WORLD;
        if own_slot == WORLD || self.slots.items[own_slot].related {
            each!(for slot in (0..self.slots.len) {
                let other = &self.slots.items[slot];
                if slot != own_slot
                    && (other.related || own_slot == WORLD)
                    && other.whole.collides(&ours)
                {
                    self.forest.search(&self.access_set, slot, access, horizon);
                }
            });
        }
        if writes && stage.reads_world && !matches!(ours.place, Place::Input) {
            self.forest.search(&self.access_set, WORLD, access, horizon);
        }
        self.forest.plant(access, stage.step, writes);
        while self.forest.hits.len > 0 {
            self.forest.hits.len -= 1;
            let hit = self.forest.hits.items[self.forest.hits.len];
            let from = self.forest.nodes[hit].step;
            let theirs = self.access_set.accesses.items[hit];
            if from == stage.step {
                continue;
            }
            if from >= notes.parallel_start && self.is_ambiguous(from, notes) {
                let (a, b) = (self.notes.items[from].entry, notes.entry);
                let (reason, words) = if a < b {
                    explain(&theirs, &ours)
                } else {
                    explain(&ours, &theirs)
                };
                return self.fail_ambiguous(a, b, reason, &words);
            }
            if from >= stage.fusion_start && !(ours.row && theirs.row) {
                stage.fusion_start = stage.step;
            }
            self.add_edge(stage, from, Rule::Access);
        }
        Ok(())
    }

    /// Whether the step `earlier` and the current one meet in a `parallel` block with no order.
    const fn is_ambiguous(&self, earlier: usize, notes: &StepNotes) -> bool {
        if earlier < notes.parallel_start {
            return false;
        }
        let Some((a, b)) = self.siblings(self.notes.items[earlier].entry, notes.entry) else {
            return false;
        };
        self.entries.items[self.entries.items[a].parent].is_parallel() && !self.is_ordered(a, b)
    }

    /// Fails because nothing orders two entries that conflict. `reason` is a template for `words`.
    pub(super) const fn fail_ambiguous(
        &mut self,
        a: usize,
        b: usize,
        reason: &str,
        words: &[Word<'_>],
    ) -> Outcome {
        let (a, b) = if a < b { (a, b) } else { (b, a) };
        let template = "{0} and {1} conflict, and nothing orders them in this `parallel` block: ";
        let callers = [self.caller(a), self.caller(b)];
        let mut message = Message::new(Code::Ambiguous, template, &callers);
        message.append(reason, words);
        if let Some(names) = self.filling_and_neighbour(a, b) {
            let template = ".\nWrite `{0}.after({1})` or `{0}.before({1})` in the slot.";
            message.append(template, &names);
        } else if let (Some(first), Some(second)) = (self.handle(a), self.handle(b)) {
            let template = ".\nWrite `{1}.after({0})`, or put them in a list: `{ {0}, {1} }`.";
            message.append(template, &[first, second]);
        } else {
            let advice = ".\nPut them in a list, or add `.after(..)` to one member.";
            message.append(advice, &[]);
        }
        self.fail_between(a, b, message)
    }
}

const RULES: [Rule; 9] = [
    Rule::Access,
    Rule::Commands,
    Rule::SameSystem,
    Rule::Guard,
    Rule::After,
    Rule::Before,
    Rule::Order,
    Rule::Relay,
    Rule::Index,
];

/// rustc validates a constant array of integers at once, and any other item by item, so the oversized
/// array in `PlanBuffers` holds edges as integers.
const fn pack(from: usize, to: usize, rule: Rule) -> u64 {
    (from as u64) << 32 | (to as u64) << 8 | rule as u64
}

pub(super) const fn unpack(edge: u64) -> Edge {
    let (from, to) = (StepId((edge >> 32) as u32), StepId(edge as u32 >> 8));
    Edge {
        from,
        to,
        rule: RULES[edge as u8 as usize],
    }
}

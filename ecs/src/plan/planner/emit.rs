//! Writes the steps in running order, and decides where commands apply.

use super::{IndexRange, Outcome, Planner, StepNotes, SyncPoint, What};
use crate::meta::system::{Call, Function, SystemDesc, SystemKind};
use crate::meta::term::Mode;
use crate::plan::buffer::{NONE, attempt, each};
use crate::plan::conflict::Place;
use crate::plan::graph::{Count, Op, Part, Repetition, Step, StepId, SystemId};
use crate::plan::message::Word::Number;
use crate::plan::message::{Code, Message};
use crate::plan::registry::{Region, RegionKind};
use crate::plan::tree::{Block, Node, Times};

const WRITES_WORLD: &str = "{0} takes `&mut World`";
const APPLIES_IN_LIST: &str = "the commands of {0} apply inside its own list or loop";
const APPLIES_FOR_ORDER: &str = "the commands of {0} apply early, for an `after` or `before`";

impl Planner<'_> {
    pub(super) const fn emit_sections(&mut self) -> Outcome {
        let mut root = 0;
        each!(for section in (0..self.sections.len) {
            self.sections.items[section].start = self.next_step();
            self.cursor.highest = NONE;
            attempt!(self.emit_list(root));
            self.apply(0, APPLIES_IN_LIST);
            self.sections.items[section].end = self.next_step();
            root = self.entries.items[root].end;
        });
        Ok(())
    }

    const fn next_step(&self) -> StepId {
        StepId(self.steps.len as u32)
    }

    /// Emits the steps of `entry`, and leaves the commands that apply at its end pending.
    const fn emit(&mut self, entry: usize) -> Outcome {
        let (start, guard, highest) = (self.steps.len, self.cursor.guard, self.cursor.highest);
        match self.entries.items[entry].what {
            What::System(system) => {
                attempt!(self.check_stated_order(entry));
                self.emit_run(entry, system, Part::Body);
            }
            What::Method(system, index) => self.emit_run(entry, system, Part::Method(index)),
            What::Schedule(ty) => {
                let region = self.open(RegionKind::Schedule(ty));
                self.cursor.highest = NONE;
                attempt!(self.emit_list(entry));
                self.cursor.highest = highest;
                self.close(region);
            }
            What::Block(&Block::Slot(name)) => {
                let region = self.open(RegionKind::Slot(name));
                attempt!(self.emit_list(entry));
                self.close(region);
            }
            What::Operand(condition) => {
                let subject = self.entries.items[entry].subject;
                let (id, notes) = self.call(entry, subject, condition, Part::Body);
                let (op, alone) = (Op::Ask(id), false);
                self.steps.push(Step { op, guard, alone });
                self.notes.push(notes);
            }
            What::Section | What::Block(Block::List) => attempt!(self.emit_list(entry)),
            What::Block(Block::Parallel) => {
                let (region, outer) = (self.open(RegionKind::Parallel), self.cursor.parallel_start);
                self.cursor.parallel_start = if outer == NONE { start } else { outer };
                attempt!(self.emit_parallel(entry));
                self.cursor.parallel_start = outer;
                self.close(region);
            }
            What::Block(block) => {
                if let Some(Node::System(condition)) = block.condition() {
                    self.emit_upkeep(entry, condition, Part::Body);
                } else if let Block::Combined(..) = block {
                    attempt!(self.emit_operands(entry));
                }
                let (region, pending) = (self.open(RegionKind::Headed), self.cursor.pending.len);
                let head = self.steps.len;
                self.emit_head(entry, block);
                attempt!(self.emit_list(entry));
                if let Op::Loop { repetition, .. } = self.steps.items[head].op {
                    self.apply(pending, APPLIES_IN_LIST);
                    let end = self.next_step();
                    self.steps.items[head].op = Op::Loop { repetition, end };
                    self.notes.items[self.steps.len - 1].ends_loop = true;
                }
                self.cursor.guard = guard;
                self.close(region);
            }
        }
        let end = self.steps.len;
        self.entries.items[entry].steps = IndexRange { start, end };
        Ok(())
    }

    /// Emits the conditions that lead the entries of `block`, side by side, and takes them off its list.
    const fn emit_operands(&mut self, block: usize) -> Outcome {
        let mut operand = self.entries.items[block].first;
        while operand != NONE
            && let What::Operand(condition) = self.entries.items[operand].what
        {
            self.emit_upkeep(operand, condition, Part::Body);
            operand = self.entries.items[operand].next;
        }
        while let first = self.entries.items[block].first
            && first != operand
        {
            attempt!(self.emit(first));
            self.entries.items[block].first = self.entries.items[first].next;
        }
        Ok(())
    }

    const fn open(&mut self, kind: RegionKind) -> usize {
        let (start, end) = (self.next_step(), self.next_step());
        self.regions.push(Region { kind, start, end })
    }

    const fn close(&mut self, region: usize) {
        if self.regions.items[region].start.index() == self.steps.len {
            self.regions.len = region;
        } else {
            self.regions.items[region].end = self.next_step();
        }
    }

    const fn emit_list(&mut self, list: usize) -> Outcome {
        let mut child = self.entries.items[list].first;
        while child != NONE {
            let (pending, entry) = (self.cursor.pending.len, &self.entries.items[child]);
            let (next, deferred) = (entry.next, entry.deferred);
            attempt!(self.emit(child));
            if next != NONE && !deferred {
                self.apply(pending, APPLIES_IN_LIST);
            }
            child = next;
        }
        Ok(())
    }

    const fn emit_parallel(&mut self, block: usize) -> Outcome {
        let mut member = self.entries.items[block].first;
        // The last member with a sync point. All from `unchecked` on must come after that one.
        let (mut exclusive, mut unchecked) = (None, member);
        let mut rank = None;
        let mut lower_rank = IndexRange {
            start: self.steps.len,
            end: self.steps.len,
        };
        while member != NONE {
            let (start, pending) = (self.steps.len, self.cursor.pending.len);
            let entry = &mut self.entries.items[member];
            if matches!(rank, Some(rank) if rank != entry.rank()) && lower_rank.end < start {
                lower_rank = IndexRange {
                    start: lower_rank.end,
                    end: start,
                };
            }
            (rank, entry.sorting.lower_rank) = (Some(entry.rank()), lower_rank);
            let (next, deferred, outgoing) = (entry.next, entry.deferred, entry.outgoing);
            attempt!(self.emit(member));
            if outgoing != NONE && !deferred {
                self.apply(pending, APPLIES_FOR_ORDER);
            }
            if let Some((earlier, sync_point)) = exclusive {
                attempt!(self.require_order(earlier, member, sync_point));
            }
            if let Some(sync_point) = self.cursor.sync_point
                && sync_point.step >= start
            {
                while unchecked != member {
                    attempt!(self.require_order(unchecked, member, sync_point));
                    unchecked = self.entries.items[unchecked].next;
                }
                exclusive = Some((member, sync_point));
            }
            member = next;
        }
        Ok(())
    }

    const fn require_order(&mut self, earlier: usize, later: usize, cause: SyncPoint) -> Outcome {
        if self.is_ordered(earlier, later) {
            return Ok(());
        }
        let holds_cause = earlier <= cause.entry && cause.entry < self.entries.items[earlier].end;
        let sibling = self.entries.items[if holds_cause { later } else { earlier }].steps;
        if sibling.start == sibling.end {
            return Ok(());
        }
        // Name a job of the sibling, rather than the condition or the loop around it.
        let mut step = sibling.start;
        while step + 1 < sibling.end && !matches!(self.steps.items[step].op, Op::Run { .. }) {
            step += 1;
        }
        let other = self.notes.items[step].entry;
        let words = [self.caller(cause.entry), self.caller(other)];
        self.fail_ambiguous(cause.entry, other, cause.reason, &words)
    }

    /// Applies the pending commands from position `from` on, if there are any.
    const fn apply(&mut self, from: usize, reason: &'static str) {
        if self.cursor.pending.len == from {
            return;
        }
        let step = self.next_step();
        each!(for index in (from..self.cursor.pending.len) {
            let source = &mut self.steps.items[self.cursor.pending.items[index]];
            if let Op::Run { apply_at, .. } = &mut source.op {
                *apply_at = Some(step);
            }
        });
        let entry = self.notes.items[self.cursor.pending.items[from]].entry;
        self.cursor.pending.len = from;
        self.cursor.sync_point = Some(SyncPoint {
            step: step.index(),
            entry,
            reason,
        });
        self.steps.push(Step::APPLY);
        self.notes.push(StepNotes::BLANK);
    }

    const fn check_stated_order(&mut self, entry: usize) -> Outcome {
        let (entries, highest) = (&*self.entries.items, self.cursor.highest);
        let (Some(order), false) = (entries[entry].order, entries[entry].again) else {
            return Ok(());
        };
        if highest == NONE || entries[highest].rank() <= order {
            self.cursor.highest = entry;
            return Ok(());
        }
        let template = "{0} has `order = {2}` and {1} has `order = {3}`, but they run in that \
                        sequence, and the lower must come first.\nSwap them, or change an `order`.";
        let (high, low) = (entries[highest].rank() as i128, order as i128);
        let (first, second) = (self.name(highest), self.name(entry));
        let words = [first, second, Number(high), Number(low)];
        let message = Message::new(Code::Contradiction, template, &words);
        self.fail_between(highest, entry, message)
    }

    /// Emits the test of a guard, or the start of a loop.
    const fn emit_head(&mut self, entry: usize, block: &Block) {
        let (mut id, mut notes) = (SystemId(0), StepNotes::BLANK);
        notes.entry = entry;
        if let Some(Node::System(condition)) = block.condition() {
            (id, notes) = self.call(
                entry,
                self.entries.items[entry].subject,
                condition,
                Part::Body,
            );
        }
        let op = match *block {
            Block::Guard(test, _) => Op::Test(id, test),
            Block::Combined(test, formula) => Op::Decide(formula, test),
            Block::RepeatWhile(max) => open_loop(Repetition::While(max as u32)),
            Block::Repeat(times) => open_loop(Repetition::Repeat(count(times, id))),
            Block::Substeps(times) => open_loop(Repetition::Substeps(count(times, id))),
            Block::Fixed(hz, stated) => {
                let max_steps = match stated {
                    Some(steps) => steps as u32,
                    None => self.default_max_steps(entry, hz),
                };
                open_loop(Repetition::Fixed { hz, max_steps })
            }
            Block::List | Block::Parallel | Block::Slot(_) => return,
        };
        let (guard, alone) = (self.cursor.guard, matches!(op, Op::Loop { .. }));
        let step = self.steps.push(Step { op, guard, alone });
        self.notes.push(notes);
        if !alone {
            self.cursor.guard = Some(StepId(step as u32));
        }
    }

    /// The limit of a `fixed` block that states none: 8 steps or an eighth of a second, whichever is more.
    /// Inside another `fixed` block it covers a whole step of that one, so only the outer drops time.
    const fn default_max_steps(&self, mut entry: usize, hz: f64) -> u32 {
        let mut slowest_rate: f64 = 8.0;
        while !matches!(self.entries.items[entry].what, What::Section) {
            entry = self.entries.items[entry].parent;
            if let What::Block(&Block::Fixed(outer, _)) = self.entries.items[entry].what {
                slowest_rate = slowest_rate.min(outer);
                break;
            }
        }
        (hz / slowest_rate).ceil().max(8.0) as u32
    }

    const fn emit_run(&mut self, entry: usize, system: &'static SystemDesc, part: Part) {
        self.emit_upkeep(entry, system, part);
        let (id, mut notes) = self.call(entry, self.entries.items[entry].subject, system, part);
        let step = self.steps.len;
        let mut alone = !matches!((system.kind, part), (SystemKind::Job, Part::Body));
        let mut only_rows_write = true;
        let IndexRange { start, end } = notes.accesses;
        each!(for index in (start..end) {
            let access = &self.access_set.accesses.items[index];
            let (Mode::Write, false) = (access.mode, access.row) else {
                continue;
            };
            only_rows_write = false;
            match access.place {
                Place::Commands => notes.has_commands = true,
                Place::World => {
                    alone = true;
                    self.cursor.sync_point = Some(SyncPoint {
                        step,
                        entry,
                        reason: WRITES_WORLD,
                    });
                }
                _ => {}
            }
        });
        // `add_function` lists a function's rows first, and each gives at least one access.
        let per_entity = start < end && self.access_set.accesses.items[start].row;
        notes.tiles =
            per_entity && !alone && only_rows_write && has_one_infallible_body(system.functions);
        if notes.has_commands {
            self.cursor.pending.push(step);
        }
        let op = Op::Run {
            system: id,
            part,
            apply_at: None,
            fused: false,
        };
        let guard = self.cursor.guard;
        self.steps.push(Step { op, guard, alone });
        self.notes.push(notes);
    }

    /// Records that the next step calls `part` of `system`, which is the subject at `position`.
    pub(super) const fn call(
        &mut self,
        entry: usize,
        position: usize,
        system: &'static SystemDesc,
        part: Part,
    ) -> (SystemId, StepNotes) {
        let subject = &mut self.subjects.items[position];
        let is_new = subject.id.is_none();
        let id = match subject.id {
            Some(id) => id,
            None => SystemId(self.systems.push(Some((system, subject.enabled))) as u32),
        };
        subject.id = Some(id);
        let start = self.access_set.accesses.len;
        match part {
            Part::Method(index) => self
                .access_set
                .add_function(&system.functions[index as usize]),
            Part::Body => each!(for function in system.functions {
                if let Call::Body = function.call {
                    self.access_set.add_function(function);
                }
            }),
        }
        let end = self.access_set.accesses.len;
        // These conflict with nothing, but they need their resources like any other.
        each!(for function in system.functions {
            if is_new && matches!(function.call, Call::Activate | Call::Deactivate) {
                self.access_set.add_function(function);
            }
        });
        self.record_usage(entry, start);
        let notes = StepNotes {
            entry,
            subject: position,
            accesses: IndexRange { start, end },
            parallel_start: self.cursor.parallel_start,
            ..StepNotes::BLANK
        };
        (id, notes)
    }
}

/// The start of a loop. Its end is set once its body has been emitted.
const fn open_loop(repetition: Repetition) -> Op {
    let end = StepId(0);
    Op::Loop { repetition, end }
}

const fn count(times: Times, condition: SystemId) -> Count {
    match times {
        Times::Constant(count) => Count::Constant(count as u32),
        Times::Condition(_) => Count::Condition(condition),
    }
}

/// Whether a system's body is one function, which cannot fail.
const fn has_one_infallible_body(functions: &[Function]) -> bool {
    let mut found = false;
    each!(for function in functions {
        if let Call::Body = function.call {
            if found || function.fallible {
                return false;
            }
            found = true;
        }
    });
    found
}

//! Puts the upkeep of an index before each reader that could otherwise find it stale.

use super::{IndexRange, Planner};
use crate::meta::system::{Call, SystemDesc};
use crate::plan::buffer::{NONE, each};
use crate::plan::composite::nth_index;
use crate::plan::graph::{Op, Part, Step};

impl Planner<'_> {
    /// Emits what the next step needs, which calls `part` of `reader` for `entry`.
    pub(super) const fn emit_upkeep(&mut self, entry: usize, reader: &SystemDesc, part: Part) {
        let mut position = 0;
        each!(for function in reader.functions {
            let is_called = match part {
                Part::Body => matches!(function.call, Call::Body),
                Part::Method(method) => method == position,
            };
            let mut count = 0;
            while is_called && let Ok(index) = nth_index(function.params, count) {
                self.update_index(entry, index);
                count += 1;
            }
            position += 1;
        });
    }

    const fn update_index(&mut self, entry: usize, index: &'static SystemDesc) {
        let subject = self.subject(index.ty);
        if !self.is_current(entry, subject) {
            let (system, notes) = self.call(entry, subject, index, Part::Body);
            self.access_set.mark_as_index(notes.accesses.start);
            let op = Op::Run {
                system,
                part: Part::Body,
                apply_at: None,
                fused: false,
            };
            let (guard, alone) = (self.cursor.guard, false);
            self.subjects.items[subject].upkeep.start = self.steps.push(Step { op, guard, alone });
            self.notes.push(notes);
        }
        self.subjects.items[subject].upkeep.end = self.steps.len;
    }

    /// Whether the last upkeep of an index has run whenever the next step does, in the same stage, and
    /// no step since writes what the index reads.
    const fn is_current(&self, entry: usize, subject: usize) -> bool {
        let IndexRange { start: upkeep, end } = self.subjects.items[subject].upkeep;
        let section = &self.sections.items[self.entries.items[entry].section];
        if upkeep == NONE || upkeep < section.start.index() || !self.is_under_guard_of(upkeep) {
            return false;
        }
        let (accesses, read) = (
            &*self.access_set.accesses.items,
            self.notes.items[upkeep].accesses,
        );
        each!(for step in (end..self.steps.len) {
            let notes = &self.notes.items[step];
            if self.steps.items[step].alone || notes.ends_loop {
                return false;
            }
            let (first, first_read) = (notes.accesses.start, read.start);
            each!(for theirs in (first..notes.accesses.end) {
                each!(for ours in (first_read..read.end) {
                    if self.access_set.conflict(&accesses[theirs], &accesses[ours]) {
                        return false;
                    }
                });
            });
        });
        true
    }

    /// Whether the next step is inside every guard that `step` is in.
    const fn is_under_guard_of(&self, step: usize) -> bool {
        let Some(wanted) = self.steps.items[step].guard else {
            return true;
        };
        let mut guard = self.cursor.guard;
        while let Some(outer) = guard
            && outer.0 != wanted.0
        {
            guard = self.steps.items[outer.index()].guard;
        }
        guard.is_some()
    }
}

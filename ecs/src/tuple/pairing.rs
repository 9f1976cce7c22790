//! Gaining and losing pairs by the values of members.

use core::ops::ControlFlow;

use super::broad::Candidate;
use super::members::{Member, Seat, Slot, Status};
use super::store::Store;
use crate::error::Error;
use crate::plan::access::Change;
use crate::storage::rows::Rows;
use crate::storage::stamps::Tick;
use crate::storage::{ComponentId, Storage};

impl Store {
    /// Gives new members the pairs that they lack.
    ///
    /// # Safety
    /// Nothing writes the parts of the sides meanwhile.
    pub(super) unsafe fn pair(&mut self, storage: &Storage, now: Tick) -> Result<(), Error> {
        if self.agenda.refused {
            return Err(self.refusal());
        }
        if self.agenda.unpaired.is_empty() {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe {
            self.measure(storage);
            self.gain(storage, now)
        }
    }

    /// Applies `when`, `key` and `bounds` again to the members that changed.
    ///
    /// # Safety
    /// Nothing writes the parts of the sides meanwhile.
    pub(super) unsafe fn recheck(&mut self, storage: &Storage, now: Tick) -> Result<(), Error> {
        self.read_notes(storage);
        if self.rules.reads_members() {
            self.find_changes(storage);
            self.agenda.checked = now;
        }
        // SAFETY: the caller's promise.
        unsafe {
            if self.agenda.changed.is_empty() {
                return self.pair(storage, now);
            }
            self.agenda.refused = false;
            for &slot in self.agenda.changed.as_slice() {
                self.agenda.unpaired.insert(slot);
            }
            self.measure(storage);
            self.lose(storage);
            self.gain(storage, now)
        }
    }

    fn find_changes(&mut self, storage: &Storage) {
        let (rules, mut tables) = (self.rules, core::mem::take(&mut self.scratch.tables));
        tables.refresh(storage, &mut |table| {
            let mut columns = table.rows.columns().iter();
            columns.any(|column| Self::is_part(rules, column.ty()))
        });
        for table in tables.ids().iter().map(|id| storage.table(*id)) {
            for (column, component) in table.components().iter().enumerate() {
                self.find_changes_in(storage, &table.rows, column, *component);
            }
        }
        for set in storage.sparse_sets() {
            self.find_changes_in(storage, set.rows(), 0, set.component());
        }
        self.scratch.tables = tables;
    }

    fn find_changes_in(
        &mut self,
        storage: &Storage,
        rows: &Rows,
        column: usize,
        component: ComponentId,
    ) {
        let (column, since) = (&rows.columns()[column], self.agenda.checked);
        // Other jobs may be writing the columns that are no parts.
        let stamps = column.stamps(Change::Changed);
        let Some(stamps) = stamps.filter(|_| Self::is_part(self.rules, column.ty())) else {
            return;
        };
        let (sides, entities) = (self.rules.declared().sides, rows.entities());
        let mut row = stamps.next_after(0..entities.len(), since);
        while let Some(&entity) = entities.get(row) {
            for slot in self.members.at(entity) {
                let member = &self.members[slot];
                if member.status == Status::Visible
                    && member.has(storage, member.seat.parts(sides), component)
                {
                    self.agenda.changed.insert(slot);
                }
            }
            row += 1;
            if row < entities.len() && stamps.get(row) <= since {
                row = stamps.next_after(row..entities.len(), since);
            }
        }
    }

    /// # Safety
    /// Nothing writes the parts of the sides meanwhile.
    unsafe fn measure(&mut self, storage: &Storage) {
        let slots = self.agenda.unpaired.as_slice();
        // SAFETY: the caller's promise, and the invariant of a store.
        unsafe { self.judge.measure(storage, &self.members, slots) }
    }

    /// Drops the pairs of changed members that no longer hold.
    ///
    /// # Safety
    /// As for `measure`, which was just called.
    unsafe fn lose(&mut self, storage: &Storage) {
        let (members, changed) = (&self.members, &self.agenda.changed);
        self.scratch.ending.clear();
        for (position, link) in self.ledger.links().iter().enumerate() {
            let [a, b] = link.slots;
            if !(changed.contains(a) || changed.contains(b)) {
                continue;
            }
            // SAFETY: the caller's promise.
            let accepted = || unsafe { self.judge.accepts(storage, &members[a], &members[b]) };
            let holds = self.judge.meet(link.slots) && (!self.rules.selective || accepted());
            if !holds
                && link
                    .slots
                    .iter()
                    .all(|it| members[*it].status == Status::Visible)
            {
                self.scratch.ending.push(position);
            }
        }
        self.agenda.changed.clear();
        self.ledger.remove(members, &self.scratch.ending);
    }

    /// Adds all the pairs that the measured members lack, or none if there would be too many.
    ///
    /// # Safety
    /// As for `measure`, which was just called.
    unsafe fn gain(&mut self, storage: &Storage, now: Tick) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        if self.is_certain_to_overflow() || unsafe { self.gather(storage) }.is_break() {
            self.scratch.beginning = Vec::new();
            self.agenda.refused = true;
            return Err(self.refusal());
        }
        let (judge, pairs) = (&self.judge, &mut self.scratch.beginning);
        // SAFETY: the caller's promise, and the judge and the ledger are for one type.
        unsafe {
            self.ledger
                .add(&mut self.members, pairs, now, |members, [a, b], target| {
                    judge.init(storage, &members[a], &members[b], target)
                });
        }
        self.agenda.unpaired.clear();
        Ok(())
    }

    /// Lists the new pairs, and stops when there are too many.
    ///
    /// # Safety
    /// As for `measure`, which was just called.
    unsafe fn gather(&mut self, storage: &Storage) -> ControlFlow<()> {
        let (rules, members, ledger, judge) =
            (self.rules, &self.members, &self.ledger, &self.judge);
        let room = rules.max_pairs.saturating_sub(ledger.links().len());
        let found = &mut self.scratch.beginning;
        found.clear();
        let mut consider = |slots @ [a, b]: [Slot; 2]| {
            let (a, b) = (&members[a], &members[b]);
            let distinct = a.entity < b.entity || !rules.unordered && a.entity != b.entity;
            // SAFETY: the caller's promise.
            if distinct && (!rules.selective || unsafe { judge.accepts(storage, a, b) }) {
                if found.len() == room {
                    return ControlFlow::Break(());
                }
                found.push(slots);
            }
            ControlFlow::Continue(())
        };
        judge.candidates(&mut |candidate| {
            let (Candidate::Ordered([a, b]) | Candidate::EitherWay([a, b])) = candidate;
            let lacking = !ledger.contains([a, b]);
            if lacking {
                consider([a, b])?;
            }
            match candidate {
                Candidate::EitherWay(_) if rules.unordered && lacking => consider([b, a]),
                Candidate::EitherWay(_) if !rules.unordered && !ledger.contains([b, a]) => {
                    consider([b, a])
                }
                _ => ControlFlow::Continue(()),
            }
        })
    }

    /// Where every member is paired with every other, counting them is enough to refuse.
    fn is_certain_to_overflow(&self) -> bool {
        let (members, most) = (&self.members, self.rules.max_pairs as u64);
        if self.rules.reads_members() || (members.slots() as u64).pow(2) <= most {
            return false;
        }
        let is_second = |it: &Member| it.seat != Seat::First;
        let seconds = members.visible().filter(|it| is_second(it)).count() as u64;
        let partners = |first: &Member| {
            let own = members.at(first.entity);
            seconds - own.filter(|it| is_second(&members[*it])).count() as u64
        };
        let firsts = members.visible().filter(|it| it.seat != Seat::Second);
        firsts.map(partners).sum::<u64>() >> u32::from(self.rules.unordered) > most
    }

    fn refusal(&self) -> Error {
        Error::TooManyPairs {
            tuple: (self.rules.value.name)(),
            max_pairs: self.rules.max_pairs,
        }
    }
}

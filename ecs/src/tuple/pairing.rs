//! Gaining and losing pairs by the values of members.

use core::ops::ControlFlow;

use super::broad::Seating;
use super::grid::turned;
use super::members::{Member, Seat, Slot, Status};
use super::sieve::{BATCH, sift};
use super::store::Store;
use crate::error::Error;
use crate::plan::access::Change;
use crate::storage::entity::Entity;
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
        let mut links = self.ledger.links().iter().enumerate();
        let (mut pairs, mut positions) = ([[Slot::NONE; 2]; BATCH], [0; BATCH]);
        while links.len() > 0 {
            let mut count = 0;
            for (position, link) in links.by_ref().take(BATCH) {
                (pairs[count], positions[count]) = (link.slots, position);
                count +=
                    usize::from(changed.contains(link.slots[0]) | changed.contains(link.slots[1]));
            }
            let (pairs, mut verdicts) = (&pairs[..count], [true; BATCH]);
            self.judge.meet(pairs, &mut verdicts);
            if self.rules.selective {
                // SAFETY: the caller's promise.
                unsafe { self.judge.veto(storage, members, pairs, &mut verdicts) };
            }
            let visible = |slot: &Slot| members[*slot].status == Status::Visible;
            let ending = (0..count).filter(|it| !verdicts[*it] && pairs[*it].iter().all(visible));
            self.scratch.ending.extend(ending.map(|it| positions[it]));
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
        let mut consider = |pairs: &mut [[Slot; 2]], seating| {
            let pairs = sift(pairs, |pair| !ledger.contains(pair));
            if rules.unordered && seating == Seating::EitherWay {
                for pair in &mut *pairs {
                    let ([a, b], [x, y]) = (*pair, members.entities(*pair).map(Entity::to_bits));
                    *pair = core::hint::select_unpredictable(x < y, [a, b], [b, a]);
                }
            }
            let mut pairs = sift(pairs, |pair| {
                let [a, b] = members.entities(pair).map(Entity::to_bits);
                if rules.unordered { a < b } else { a != b }
            });
            if rules.selective {
                let mut verdicts = [true; BATCH];
                // SAFETY: the caller's promise.
                unsafe { judge.veto(storage, members, pairs, &mut verdicts) };
                let mut verdicts = verdicts.iter();
                pairs = sift(pairs, |_| verdicts.next() == Some(&true));
            }
            if found.len() + pairs.len() > room {
                return ControlFlow::Break(());
            }
            found.extend_from_slice(pairs);
            ControlFlow::Continue(())
        };
        judge.candidates(&mut |seating, pairs| {
            if seating == Seating::EitherWay && !rules.unordered {
                let copy = &mut [[Slot::NONE; 2]; BATCH][..pairs.len()];
                copy.copy_from_slice(pairs);
                consider(turned(copy), seating)?;
            }
            consider(pairs, seating)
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

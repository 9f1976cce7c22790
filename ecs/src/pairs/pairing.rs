//! Gaining and losing pairs by the values of members.

use core::ops::ControlFlow;

use super::broad_phase::Seating;
use super::grid::turned;
use super::index::{self, Code, PairIndex};
use super::members::{Member, MemberId, Seat, Status};
use super::overlap::{BATCH, approved};
use super::store::{PendingWork, Scratch, Store};
use crate::error::Error;
use crate::meta::access::Change;
use crate::storage::rows::Rows;
use crate::storage::ticks::Tick;
use crate::storage::ticks::changed_rows::ChangedRows;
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
        let slots = self.agenda.unpaired.as_slice();
        // SAFETY: the caller's promise, and the invariant of a store.
        unsafe {
            self.judge.measure(storage, &self.members, slots);
            let search = self.search(storage);
            let found = &mut self.scratch.found;
            if let Some(&first) = found.first() {
                self.pair_list
                    .pair_index()
                    .subtract(found, first, |_, _| {});
            }
            self.gain(storage, search, now)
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
        let agenda = &mut self.agenda;
        if agenda.changed.is_empty() {
            // SAFETY: the caller's promise.
            return unsafe { self.pair(storage, now) };
        }
        agenda.refused = false;
        for &slot in agenda.unpaired.as_slice() {
            agenda.changed.insert(slot);
        }
        // SAFETY: the caller's promise, and the invariant of a store.
        unsafe {
            self.judge
                .measure(storage, &self.members, agenda.changed.as_slice());
            let search = self.search(storage);
            if search.is_break() {
                self.search_known(storage);
            }
            self.lose();
            self.gain(storage, search, now)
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
        let (members, changed) = (&self.members, &mut self.agenda.changed);
        for row in ChangedRows::new(stamps, 0..entities.len(), since) {
            for slot in members.at(entities[row]) {
                let member = &members[slot];
                if member.status == Status::Visible
                    && member.has(storage, member.seat.parts(sides), component)
                {
                    changed.insert(slot);
                }
            }
        }
    }

    /// Finds, sorted, the pairs of the measured members that hold. It gives up, and finds none, when
    /// those alone are too many.
    ///
    /// # Safety
    /// The judge has just measured, and nothing writes the parts of the sides meanwhile.
    unsafe fn search(&mut self, storage: &Storage) -> ControlFlow<()> {
        let hopeless = self.is_certain_to_overflow();
        let (rules, members, judge, most) = (self.rules, &self.members, &self.judge, self.most());
        let Scratch { found, spare, .. } = &mut self.scratch;
        found.clear();
        let mut consider = |pairs: &mut [[MemberId; 2]], seating| {
            let mut verdicts = [true; BATCH];
            let turns = rules.unordered && seating == Seating::EitherWay;
            let mut all = true;
            for (pair, verdict) in pairs.iter_mut().zip(&mut verdicts) {
                let ([a, b], [x, y]) = (*pair, members.indexes(*pair));
                *pair = core::hint::select_unpredictable(turns & (x > y), [b, a], [a, b]);
                *verdict = (x < y) | (x > y) & (turns | !rules.unordered);
                all &= *verdict;
            }
            let mut pairs = if all {
                pairs
            } else {
                approved(pairs, &verdicts)
            };
            if rules.selective {
                // SAFETY: the caller's promise.
                unsafe { judge.approve(storage, members, pairs, &mut verdicts) };
                pairs = approved(pairs, &verdicts);
            }
            if found.len() + pairs.len() > most {
                return ControlFlow::Break(());
            }
            found.extend(pairs.iter().map(|pair| Code::of(*pair)));
            ControlFlow::Continue(())
        };
        let mut both_ways = |seating, pairs: &mut [[MemberId; 2]]| {
            if seating == Seating::EitherWay && !rules.unordered {
                let copy = &mut [[MemberId::NONE; 2]; BATCH][..pairs.len()];
                copy.copy_from_slice(pairs);
                consider(turned(copy), seating)?;
            }
            consider(pairs, seating)
        };
        if hopeless || judge.candidates(&mut both_ways).is_break() {
            *found = Vec::new();
            return ControlFlow::Break(());
        }
        index::sort(found, spare, members.slots());
        ControlFlow::Continue(())
    }

    /// Finds only the pairs of changed members that there are already, and that still hold.
    ///
    /// # Safety
    /// As for `search`.
    #[cold]
    unsafe fn search_known(&mut self, storage: &Storage) {
        let (members, judge, found) = (&self.members, &self.judge, &mut self.scratch.found);
        for code in self.pair_list.pair_index().codes() {
            let (pair, mut verdict) = (code.slots(), [true]);
            if pair.iter().any(|it| self.agenda.changed.contains(*it)) && judge.meet(pair) {
                // SAFETY: the caller's promise.
                unsafe { judge.approve(storage, members, &[pair], &mut verdict) };
                found.extend(verdict[0].then_some(*code));
            }
        }
    }

    /// Drops the pairs of changed members that were not found, and leaves only the new ones as found.
    fn lose(&mut self) {
        let PendingWork {
            changed, unpaired, ..
        } = &mut self.agenda;
        let Scratch { found, ending, .. } = &mut self.scratch;
        let (members, links) = (&self.members, self.pair_list.links());
        ending.clear();
        ending.reserve(links.len());
        self.pair_list
            .pair_index()
            .subtract(found, Code::default(), |code, position| {
                let [a, b] = code.members();
                if changed.contains(a) | changed.contains(b) {
                    ending.push(position);
                }
            });
        ending.sort_unstable();
        if members.any_hidden() {
            let visible = |slot: &MemberId| members[*slot].status == Status::Visible;
            ending.retain(|it| links[*it as usize].slots.iter().all(visible));
        }
        core::mem::swap(changed, unpaired);
        changed.clear();
        self.pair_list.remove(members, ending);
    }

    /// Adds all the pairs that were found, or none if the search gave up or they would be too many.
    ///
    /// # Safety
    /// As for `search`.
    unsafe fn gain(
        &mut self,
        storage: &Storage,
        search: ControlFlow<()>,
        now: Tick,
    ) -> Result<(), Error> {
        if search.is_break()
            || self.pair_list.links().len() + self.scratch.found.len() > self.most()
        {
            (self.scratch.found, self.scratch.spare) = Default::default();
            self.agenda.refused = true;
            return Err(self.refusal());
        }
        let (judge, pairs) = (&self.judge, &mut self.scratch.found);
        // SAFETY: the caller's promise, and the judge and the ledger are for one type.
        unsafe {
            self.pair_list
                .add(&mut self.members, pairs, now, |members, pair, target| {
                    judge.init(storage, members, pair, target)
                });
        }
        self.agenda.unpaired.clear();
        Ok(())
    }

    /// The most pairs that it may have.
    fn most(&self) -> usize {
        self.rules.max_pairs.min(PairIndex::GONE as usize)
    }

    /// Where every member is paired with every other, counting them is enough to refuse.
    fn is_certain_to_overflow(&self) -> bool {
        let (members, most) = (&self.members, self.most() as u64);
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
            max_pairs: self.most(),
        }
    }
}

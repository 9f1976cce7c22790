//! Rounds of pairing: adding and removing pairs by the values of their members.

use core::ops::ControlFlow;

use super::index::{self, PairCode, PairIndex};
use super::members::{MemberId, MemberSide, PairMember, Status};
use super::store::{PendingWork, Scratch, Store};
use crate::error::Error;
use crate::meta::type_info::TypeInfo;
use crate::spatial::grid::swap_sides;
use crate::spatial::overlap::{BATCH, retain_passed};
use crate::storage::Storage;
use crate::storage::ticks::Tick;

impl Store {
    /// Gives new members the pairs that they lack.
    ///
    /// # Safety
    /// `storage` is this store's, and nothing writes the parts of the sides during the call.
    pub(super) unsafe fn pair(&mut self, storage: &Storage, now: Tick) -> Result<(), Error> {
        if self.pending.refused {
            return Err(self.too_many_pairs());
        }
        if self.pending.unpaired.is_empty() {
            return Ok(());
        }
        let ids = self.pending.unpaired.as_slice();
        // SAFETY: the caller guarantees that `storage` is this store's and that nothing writes the
        // parts. `update_bounds` starts the round that the later calls need.
        unsafe {
            self.pair_rules.update_bounds(storage, &self.members, ids);
            let search = self.search(storage);
            let found = &mut self.scratch.found;
            if let Some(&first) = found.first() {
                self.pair_list
                    .pair_index()
                    .subtract(found, first, |_, _| {});
            }
            self.add_found(storage, search, now)
        }
    }

    /// Applies `when`, `key` and `bounds` again to the members that changed.
    ///
    /// # Safety
    /// `storage` is this store's, and nothing writes the parts of the sides during the call.
    pub(super) unsafe fn recheck(&mut self, storage: &Storage, now: Tick) -> Result<(), Error> {
        self.read_notes(storage);
        if self.rules.reads_members() {
            self.find_changes(storage);
            self.pending.checked = now;
        }
        let pending = &mut self.pending;
        if pending.changed.is_empty() {
            // SAFETY: the caller guarantees that `storage` is this store's and that nothing writes the
            // parts.
            return unsafe { self.pair(storage, now) };
        }
        pending.refused = false;
        for &id in pending.unpaired.as_slice() {
            pending.changed.insert(id);
        }
        // SAFETY: the caller guarantees that `storage` is this store's and that nothing writes the
        // parts. `update_bounds` starts the round that the later calls need.
        unsafe {
            self.pair_rules
                .update_bounds(storage, &self.members, pending.changed.as_slice());
            let search = self.search(storage);
            if search.is_break() {
                self.search_known(storage);
            }
            self.remove_missing();
            self.add_found(storage, search, now)
        }
    }

    /// Adds to `changed` the visible members with a part that was written since the last recheck.
    fn find_changes(&mut self, storage: &Storage) {
        let (rules, members, since) = (self.rules, &self.members, self.pending.checked);
        let (sides, changed) = (rules.declared().sides, &mut self.pending.changed);
        let is_part = |ty: &TypeInfo| Self::is_part(rules, ty);
        let tables = &mut self.scratch.tables;
        tables.refresh(storage, &mut |table| {
            table.rows.columns().iter().any(|it| is_part(it.ty()))
        });
        storage.for_each_written(tables.ids(), is_part, since, |entity, component| {
            for id in members.at(entity) {
                let member = &members[id];
                let parts = member.side.parts(sides);
                if member.status == Status::Visible && member.has(storage, parts, component) {
                    changed.insert(id);
                }
            }
        });
    }

    /// Fills `scratch.found`, in sorted order, with the pairs that hold for this round's members. It
    /// breaks, and leaves none, if those alone exceed `max_pairs`.
    ///
    /// # Safety
    /// `update_bounds` has started a round on `storage`. From then until this returns, nothing changes
    /// the storage's structure or writes the parts of the sides.
    unsafe fn search(&mut self, storage: &Storage) -> ControlFlow<()> {
        let overflows = self.is_certain_to_overflow();
        let (rules, members, pair_rules) = (self.rules, &self.members, &self.pair_rules);
        let (max_pairs, symmetric) = (self.max_pairs(), pair_rules.is_symmetric());
        let Scratch { found, spare, .. } = &mut self.scratch;
        found.clear();
        let mut consider = |pairs: &mut [[MemberId; 2]]| {
            let mut passed = [true; BATCH];
            let may_swap = rules.unordered && symmetric;
            let mut all = true;
            for (pair, passes) in pairs.iter_mut().zip(&mut passed) {
                let ([a, b], [x, y]) = (*pair, members.indexes(*pair));
                *pair = core::hint::select_unpredictable(may_swap & (x > y), [b, a], [a, b]);
                *passes = (x < y) | (x > y) & (may_swap | !rules.unordered);
                all &= *passes;
            }
            let mut pairs = if all {
                pairs
            } else {
                retain_passed(pairs, &passed)
            };
            if rules.selective {
                // SAFETY: the caller has started a round on `storage`, and the parts are unchanged
                // since.
                unsafe { pair_rules.narrow_phase(storage, members, pairs, &mut passed) };
                pairs = retain_passed(pairs, &passed);
            }
            if found.len() + pairs.len() > max_pairs {
                return ControlFlow::Break(());
            }
            found.extend(pairs.iter().map(|pair| PairCode::of(*pair)));
            ControlFlow::Continue(())
        };
        let mut both_ways = |pairs: &mut [[MemberId; 2]]| {
            if symmetric && !rules.unordered {
                let copy = &mut [[MemberId::NONE; 2]; BATCH][..pairs.len()];
                copy.copy_from_slice(pairs);
                consider(swap_sides(copy))?;
            }
            consider(pairs)
        };
        if overflows || pair_rules.candidates(&mut both_ways).is_break() {
            *found = Vec::new();
            return ControlFlow::Break(());
        }
        index::sort(found, spare, members.id_bound());
        ControlFlow::Continue(())
    }

    /// The fallback when `search` overflows: finds only the existing pairs of changed members that still
    /// hold.
    ///
    /// # Safety
    /// A round is under way on `storage`, as [`search`](Self::search) requires.
    #[cold]
    unsafe fn search_known(&mut self, storage: &Storage) {
        let (members, pair_rules, found) =
            (&self.members, &self.pair_rules, &mut self.scratch.found);
        for code in self.pair_list.pair_index().codes() {
            let (pair, mut passes) = (code.pair(), [true]);
            if pair.iter().any(|it| self.pending.changed.contains(*it)) && pair_rules.overlaps(pair)
            {
                // SAFETY: the caller has started a round on `storage`, and the parts are unchanged
                // since.
                unsafe { pair_rules.narrow_phase(storage, members, &[pair], &mut passes) };
                found.extend(passes[0].then_some(*code));
            }
        }
    }

    /// Removes the pairs of changed members that the search did not find, and leaves only new pairs in
    /// `scratch.found`.
    fn remove_missing(&mut self) {
        let PendingWork {
            changed, unpaired, ..
        } = &mut self.pending;
        let Scratch { found, ending, .. } = &mut self.scratch;
        let (members, links) = (&self.members, self.pair_list.links());
        ending.clear();
        ending.reserve(links.len());
        self.pair_list
            .pair_index()
            .subtract(found, PairCode::default(), |code, position| {
                let [a, b] = code.sorted_ids();
                if changed.contains(a) | changed.contains(b) {
                    ending.push(position);
                }
            });
        ending.sort_unstable();
        if members.any_hidden() {
            let visible = |id: &MemberId| members[*id].status == Status::Visible;
            ending.retain(|it| links[*it as usize].ids.iter().all(visible));
        }
        core::mem::swap(changed, unpaired);
        changed.clear();
        self.pair_list.remove(members, ending);
    }

    /// Adds all the pairs that were found, or none if the search gave up or they would be too many.
    ///
    /// # Safety
    /// A round is under way on `storage`, as [`search`](Self::search) requires.
    unsafe fn add_found(
        &mut self,
        storage: &Storage,
        search: ControlFlow<()>,
        now: Tick,
    ) -> Result<(), Error> {
        if search.is_break()
            || self.pair_list.links().len() + self.scratch.found.len() > self.max_pairs()
        {
            (self.scratch.found, self.scratch.spare) = Default::default();
            self.pending.refused = true;
            return Err(self.too_many_pairs());
        }
        let (pair_rules, pairs) = (&self.pair_rules, &mut self.scratch.found);
        // SAFETY: the caller has started a round on `storage`. The rules and the list are for one tuple
        // type, so `target` has room for the state, which `init` has written if it returns `true`.
        unsafe {
            self.pair_list
                .add(&mut self.members, pairs, now, |members, pair, target| {
                    pair_rules.init(storage, members, pair, target)
                });
        }
        self.pending.unpaired.clear();
        Ok(())
    }

    /// The most pairs that the store may have.
    fn max_pairs(&self) -> usize {
        self.rules.max_pairs.min(PairIndex::GONE as usize)
    }

    /// Whether the members alone show that there would be too many pairs. That is known only for a tuple
    /// that pairs every member with every other.
    fn is_certain_to_overflow(&self) -> bool {
        let (members, max_pairs) = (&self.members, self.max_pairs() as u64);
        if self.rules.reads_members() || (members.id_bound() as u64).pow(2) <= max_pairs {
            return false;
        }
        let is_second = |it: &PairMember| it.side != MemberSide::First;
        let seconds = members.visible().filter(|it| is_second(it)).count() as u64;
        let partners = |first: &PairMember| {
            let own = members.at(first.entity);
            seconds - own.filter(|it| is_second(&members[*it])).count() as u64
        };
        let firsts = members.visible().filter(|it| it.side != MemberSide::Second);
        firsts.map(partners).sum::<u64>() >> u32::from(self.rules.unordered) > max_pairs
    }

    fn too_many_pairs(&self) -> Error {
        Error::TooManyPairs {
            tuple: (self.rules.value.name)(),
            max_pairs: self.max_pairs(),
        }
    }
}

//! Rounds of pairing: adding and removing pairs by the values of their members.

use core::ops::ControlFlow;

use super::index::{self, PairCode};
use super::matcher::{Matcher, PendingWork, Scratch};
use crate::error::Error;
use crate::meta::type_info::TypeInfo;
use crate::pairs::edges::adjacency::{GONE, Position};
use crate::pairs::edges::members::{MemberId, MemberSide, Members, PairMember, Status};
use crate::pairs::edges::{Edges, Link, PairEventKind};
use crate::spatial::grid::swap_sides;
use crate::spatial::overlap::{BATCH, retain_passed};
use crate::storage::Storage;
use crate::storage::ticks::Tick;

/// A guard that indexes the links from a position on when it is dropped, so also after a panic.
struct IndexOnDrop<'a>(&'a mut Matcher, &'a mut Edges, usize);

impl Drop for IndexOnDrop<'_> {
    fn drop(&mut self) {
        let (new, links) = (&mut self.0.scratch.new, self.1.links());
        new.extend((self.2..links.len()).map(|at| (PairCode::of(links[at].ids), at as Position)));
        new.sort_unstable_by_key(|(code, _)| *code);
        self.0.index.insert(new);
        new.clear();
    }
}

impl Matcher {
    /// Follows the structural changes so far, and pairs new members unless the tuple has `bounds`.
    ///
    /// # Safety
    /// `edges` and `storage` are this matcher's, and nothing writes the parts of the sides during the call.
    pub(in crate::pairs) unsafe fn catch_up(
        &mut self,
        edges: &mut Edges,
        storage: &Storage,
    ) -> Result<(), Error> {
        self.read_notes(edges, storage);
        if self.rules.declared().bounded {
            return Ok(());
        }
        // SAFETY: the caller guarantees that `storage` is this matcher's and that nothing writes the
        // parts.
        unsafe { self.pair(edges, storage, storage.now()) }
    }

    /// Gives new members the pairs that they lack.
    ///
    /// # Safety
    /// `edges` and `storage` are this matcher's, and nothing writes the parts of the sides during the call.
    unsafe fn pair(
        &mut self,
        edges: &mut Edges,
        storage: &Storage,
        now: Tick,
    ) -> Result<(), Error> {
        if self.pending.refused {
            return Err(self.too_many_pairs());
        }
        if self.pending.unpaired.is_empty() {
            return Ok(());
        }
        let ids = self.pending.unpaired.as_slice();
        // SAFETY: the caller guarantees that `storage` is this matcher's and that nothing writes the
        // parts. `update_bounds` starts the round that the later calls need.
        unsafe {
            self.pair_rules.update_bounds(storage, &edges.members, ids);
            let search = self.search(&edges.members, storage);
            let found = &mut self.scratch.found;
            if let Some(&first) = found.first() {
                self.index.subtract(found, first, |_, _| false);
            }
            self.add_found(edges, storage, search, now)
        }
    }

    /// Applies `when`, `key` and `bounds` again to the members that changed.
    ///
    /// # Safety
    /// `edges` and `storage` are this matcher's, and nothing writes the parts of the sides during the call.
    pub(super) unsafe fn recheck(
        &mut self,
        edges: &mut Edges,
        storage: &Storage,
        now: Tick,
    ) -> Result<(), Error> {
        self.read_notes(edges, storage);
        if self.rules.reads_members() {
            self.find_changes(&edges.members, storage);
            self.pending.checked = now;
        }
        let pending = &mut self.pending;
        if pending.changed.is_empty() {
            // SAFETY: the caller guarantees that `storage` is this matcher's and that nothing writes the
            // parts.
            return unsafe { self.pair(edges, storage, now) };
        }
        pending.refused = false;
        for &id in pending.unpaired.as_slice() {
            pending.changed.insert(id);
        }
        // SAFETY: the caller guarantees that `storage` is this matcher's and that nothing writes the
        // parts. `update_bounds` starts the round that the later calls need.
        unsafe {
            self.pair_rules
                .update_bounds(storage, &edges.members, pending.changed.as_slice());
            let search = self.search(&edges.members, storage);
            if search.is_break() {
                self.search_known(&edges.members, storage);
            }
            self.remove_missing(edges);
            self.add_found(edges, storage, search, now)
        }
    }

    /// Adds to `changed` the visible members with a part that was written since the last recheck.
    fn find_changes(&mut self, members: &Members, storage: &Storage) {
        let (rules, since) = (self.rules, self.pending.checked);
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
    unsafe fn search(&mut self, members: &Members, storage: &Storage) -> ControlFlow<()> {
        let overflows = self.is_certain_to_overflow(members);
        let (rules, selective, pair_rules) =
            (self.rules, self.matching.selective, &self.pair_rules);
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
            if selective {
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
    unsafe fn search_known(&mut self, members: &Members, storage: &Storage) {
        let (pair_rules, found) = (&self.pair_rules, &mut self.scratch.found);
        for code in self.index.codes() {
            let (pair, mut passes) = (code.pair(), [true]);
            if pair.iter().any(|it| self.pending.changed.contains(*it)) && pair_rules.overlaps(pair)
            {
                // SAFETY: the caller has started a round on `storage`, and the parts are unchanged
                // since.
                unsafe { pair_rules.narrow_phase(storage, members, &[pair], &mut passes) };
                found.extend(passes[0].then_some(code));
            }
        }
    }

    /// Removes the pairs of changed members that the search did not find, and leaves only new pairs in
    /// `scratch.found`.
    fn remove_missing(&mut self, edges: &mut Edges) {
        let PendingWork {
            changed, unpaired, ..
        } = &mut self.pending;
        let Scratch { found, ending, .. } = &mut self.scratch;
        let (members, any_hidden) = (&edges.members, edges.members.any_hidden());
        let visible = |id: MemberId| members[id].status == Status::Visible;
        ending.clear();
        ending.reserve(edges.count());
        (self.index).subtract(found, PairCode::default(), |code, position| {
            let [a, b] = code.sorted_ids();
            let ends = changed.contains(a) | changed.contains(b)
                && (!any_hidden || visible(a) && visible(b));
            if ends {
                ending.push(position);
            }
            ends
        });
        ending.sort_unstable();
        core::mem::swap(changed, unpaired);
        changed.clear();
        self.end_links(edges, true);
    }

    /// Adds all the pairs that were found, or none if the search gave up or they would be too many. If
    /// `init` panics, the pairs added so far stay.
    ///
    /// # Safety
    /// A round is under way on `storage`, as [`search`](Self::search) requires.
    unsafe fn add_found(
        &mut self,
        edges: &mut Edges,
        storage: &Storage,
        search: ControlFlow<()>,
        now: Tick,
    ) -> Result<(), Error> {
        if search.is_break() || edges.count() + self.scratch.found.len() > self.max_pairs() {
            (self.scratch.found, self.scratch.spare) = Default::default();
            self.pending.refused = true;
            return Err(self.too_many_pairs());
        }
        let pairs = &mut self.scratch.found;
        if !pairs.is_empty() {
            pairs.sort_unstable_by(|x, y| edges.members.order(x.pair(), y.pair()));
            self.last_birth = now.max(self.last_birth.plus(1));
            edges.trim(PairEventKind::Began);
            if let Some(room) = edges.reserve(pairs.len()) {
                self.index.reserve(room);
            }
            let (born, first) = (self.last_birth, edges.links().len());
            let IndexOnDrop(matcher, edges, _) = &mut IndexOnDrop(self, edges, first);
            for ids in matcher.scratch.found.iter().map(|code| code.pair()) {
                // SAFETY: the caller has started a round on `storage`. The rules and the edges are for one
                // tuple type, so `target` has room for the state, which `init` has written if it returns
                // `true`.
                unsafe {
                    edges.push(Link { ids, born }, |members, target| {
                        matcher.pair_rules.init(storage, members, ids, target)
                    });
                }
            }
        }
        self.pending.unpaired.clear();
        Ok(())
    }

    /// The most pairs that the store may have.
    fn max_pairs(&self) -> usize {
        self.matching.max_pairs.min(GONE as usize)
    }

    /// Whether the members alone show that there would be too many pairs. That is known only for a tuple
    /// that pairs every member with every other.
    fn is_certain_to_overflow(&self, members: &Members) -> bool {
        let max_pairs = self.max_pairs() as u64;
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

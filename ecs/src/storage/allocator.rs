//! Handing out entity ids, to several threads at once and with one result.
//!
//! The free ids stand in a line: first those of dead entities, newest first, and then whole ranges.
//! Each batch of a job has a *lane*, and the line is dealt out to the lanes in blocks that double in
//! size. So what a batch gets depends on its own spawns alone, and no batch waits for another. When the
//! job ends, the ids that were used leave the line, and those that were passed over stay in it.

use core::cmp::Reverse;
use core::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::meta::entity::Entity;

/// Blocks stop doubling at this size, which is several pages of a [`Paged`](super::paged::Paged).
const LARGEST_BLOCK: u64 = 8192;
/// How many ids a lane copies out of the line at a time.
const READY: usize = 30;
/// The line is joined into ranges only when it has this many entries.
const WORTH_JOINING: usize = 4096;
/// A shorter run of dead ids stays as it is, unless it touches a range.
const SHORTEST_RUN: usize = 64;
/// Joining raises generations, so a slot that is half used up must not pass its own on.
const WORN: u32 = 1 << 31;

const EXHAUSTED: &str = "the world has run out of entity ids";

/// The time between two restores of a world. An id is reserved only for the one that handed it out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RestoreGeneration(pub(super) u64);

/// Ids with consecutive indexes and one generation. It is never empty.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct IdRange {
    pub(super) first: Entity,
    pub(super) len: u32,
}

impl IdRange {
    pub(super) fn iter(self) -> impl ExactSizeIterator<Item = Entity> {
        let Self { first, len } = self;
        (first.index..first.index + len).map(move |index| Entity { index, ..first })
    }

    fn one(first: Entity) -> Self {
        Self { first, len: 1 }
    }

    /// Whether `upper` starts where this ends, and may share a generation with it.
    fn joins(self, upper: Self) -> bool {
        let generation = self.first.generation.max(upper.first.generation);
        self.first.index + self.len == upper.first.index && generation.get() < WORN
    }

    /// Both as one, given that this [joins](Self::joins) `upper`.
    fn join(mut self, upper: Self) -> Self {
        self.first.generation = self.first.generation.max(upper.first.generation);
        self.len += upper.len;
        self
    }

    /// The rest, after `count` ids.
    fn skip(mut self, count: u32) -> Option<Self> {
        self.len = self.len.checked_sub(count).filter(|len| *len > 0)?;
        self.first.index += count;
        Some(self)
    }
}

/// The line of free ids. Both lists are stacks, so it starts at the end of `dead`.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FreeIds {
    /// The next id of each slot that an entity has left.
    dead: Vec<Entity>,
    /// At the bottom are the slots that were never dealt.
    ranges: Vec<IdRange>,
    /// The number of entries after runs were last joined.
    after_joining: u32,
}

impl Default for FreeIds {
    fn default() -> Self {
        let (first, len) = (Entity::first_in(0), u32::MAX);
        Self {
            dead: Vec::new(),
            ranges: vec![IdRange { first, len }],
            after_joining: 0,
        }
    }
}

impl FreeIds {
    /// Takes the first id of the line.
    #[inline]
    pub(super) fn take(&mut self) -> Entity {
        self.dead.pop().unwrap_or_else(|| self.take_range(1).first)
    }

    /// Takes at least one and at most `most` ids from the start of the line.
    pub(super) fn take_some(&mut self, most: usize) -> IdRange {
        match self.dead.pop() {
            Some(first) => IdRange::one(first),
            None => self.take_range(most as u64),
        }
    }

    /// Takes at least one and at most `most` ids from the first range.
    #[inline]
    fn take_range(&mut self, most: u64) -> IdRange {
        let range = self.ranges.last_mut().expect(EXHAUSTED);
        let (first, len) = (range.first, most.min(range.len.into()) as u32);
        match range.skip(len) {
            Some(rest) => *range = rest,
            None => _ = self.ranges.pop(),
        }
        IdRange { first, len }
    }

    /// Lets the slot of `entity` be used again, unless its generations have run out.
    #[inline]
    pub(super) fn release(&mut self, mut entity: Entity) {
        if let Some(generation) = entity.generation.checked_add(1) {
            entity.generation = generation;
            self.dead.push(entity);
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.join_runs();
        self.dead.shrink_to_fit();
        self.ranges.shrink_to_fit();
    }

    /// Whether no slot is twice among these ids and the `live` ones, and enough are left to go on.
    #[cfg(feature = "serde")]
    pub(crate) fn agree_with(&self, live: impl Iterator<Item = Entity>) -> bool {
        let mut slots: Vec<_> = live
            .chain(self.dead.iter().copied())
            .map(|it| it.index)
            .collect();
        slots.sort_unstable();
        let end = |it: &IdRange| u64::from(it.first.index) + u64::from(it.len);
        let mut ranges: Vec<_> = self
            .ranges
            .iter()
            .map(|it| u64::from(it.first.index)..end(it))
            .collect();
        // The placeholder's slot is never dealt.
        ranges.push(u32::MAX.into()..1 << 32);
        ranges.sort_unstable_by_key(|range| range.start);
        let is_apart = |range: &Range<u64>| {
            let next = slots.get(slots.partition_point(|it| u64::from(*it) < range.start));
            !range.is_empty() && next.is_none_or(|it| u64::from(*it) >= range.end)
        };
        slots.is_sorted_by(|a, b| a < b)
            && ranges.is_sorted_by(|a, b| a.end <= b.start)
            && ranges.iter().all(is_apart)
            && ranges.iter().map(|it| it.end - it.start).sum::<u64>() + slots.len() as u64 > 1 << 31
    }

    pub(crate) fn entries(&self) -> usize {
        self.dead.len() + self.ranges.len()
    }

    /// Sorts the line, and makes its ranges as long as they can be. A lane reaches only its share of the
    /// line, so repeated bursts in one batch would otherwise fill the memory with dead ids, and scatter
    /// the live ones over ever more pages.
    fn join_runs(&mut self) {
        let Self { dead, ranges, .. } = self;
        dead.sort_unstable_by_key(|id| Reverse(id.index));
        ranges.sort_unstable_by_key(|range| Reverse(range.first.index));
        let (mut start, mut kept, sorted) = (0, 0, ranges.len());
        let follows = |a: &Entity, b: &Entity| IdRange::one(*b).joins(IdRange::one(*a));
        while let Some(ids) = dead[start..].chunk_by(follows).next() {
            let run = (ids.iter().rev().copied().map(IdRange::one)).reduce(IdRange::join);
            let (run, end) = (run.expect("no chunk is empty"), start + ids.len());
            let above = ranges[..sorted].partition_point(|it| it.first.index > run.first.index);
            if ids.len() >= SHORTEST_RUN
                || ranges[..above].last().is_some_and(|it| run.joins(*it))
                || ranges[above..sorted]
                    .first()
                    .is_some_and(|it| it.joins(run))
            {
                ranges.push(run);
            } else {
                dead.copy_within(start..end, kept);
                kept += end - start;
            }
            start = end;
        }
        dead.truncate(kept);
        ranges.sort_unstable_by_key(|range| Reverse(range.first.index));
        ranges.dedup_by(|lower, upper| {
            let joins = lower.joins(*upper);
            if joins {
                *upper = lower.join(*upper);
            }
            joins
        });
        self.after_joining = self.entries() as u32;
    }
}

/// Which of how many lanes a batch has.
#[derive(Clone, Copy)]
pub(crate) struct Stripe {
    pub(crate) lane: usize,
    pub(crate) lanes: usize,
}

impl Stripe {
    /// The positions in the line from that of the lane's id number `nth` to the end of its block.
    fn block_from(self, nth: u64) -> Range<u64> {
        let size = LARGEST_BLOCK.min(1 << (nth + 1).ilog2());
        let before = (nth + 1) / size * size - 1;
        let start = self.lanes as u64 * before + self.lane as u64 * size;
        start + (nth - before)..start + size
    }
}

/// What one batch has taken of its stripe.
pub(crate) struct IdLane {
    used: u64,
    ready: [Entity; READY],
    unread: Range<u8>,
    /// How many ranges, and how many ids in them, lie before the lane's next position.
    passed: (usize, u64),
}

impl Default for IdLane {
    fn default() -> Self {
        Self {
            used: 0,
            ready: [Entity::first_in(0); READY],
            unread: 0..0,
            passed: (0, 0),
        }
    }
}

impl IdLane {
    /// The next id of the lane. The line must not change until [`close_all`](Self::close_all).
    #[inline(always)]
    pub(crate) fn next(&mut self, stripe: Stripe, allocator: &Allocator) -> Entity {
        if self.unread.is_empty() {
            self.refill(stripe, allocator);
        }
        self.used += 1;
        self.unread.start += 1;
        self.ready[usize::from(self.unread.start - 1)]
    }

    /// Ends the job that has these lanes. It asks for the allocator only if the job has taken ids.
    pub(crate) fn close_all<'a>(
        lanes: &mut [impl AsMut<Self>],
        allocator: impl FnOnce() -> &'a Allocator,
    ) {
        if let Some(most @ 1..) = lanes.iter_mut().map(|it| it.as_mut().used).max() {
            allocator().close(lanes, most);
            for lane in lanes.iter_mut().map(AsMut::as_mut) {
                (lane.used, lane.unread, lane.passed) = (0, 0..0, (0, 0));
            }
        }
    }

    #[cold]
    fn refill(&mut self, stripe: Stripe, allocator: &Allocator) {
        let free = &allocator.lock().free;
        let block = stripe.block_from(self.used);
        let ready = &mut self.ready[..READY.min((block.end - block.start) as usize)];
        let copy = |(slot, id): (&mut Entity, Entity)| *slot = id;
        let count = if let Some(position) = block.start.checked_sub(free.dead.len() as u64) {
            let range = loop {
                let (ranges, ids) = &mut self.passed;
                let range = free.ranges.iter().nth_back(*ranges).expect(EXHAUSTED);
                if position - *ids < range.len.into() {
                    break range.skip((position - *ids) as u32).expect("it is inside");
                }
                (*ranges, *ids) = (*ranges + 1, *ids + u64::from(range.len));
            };
            ready.iter_mut().zip(range.iter()).map(copy).count()
        } else {
            let dead = free.dead[..free.dead.len() - block.start as usize].iter();
            ready.iter_mut().zip(dead.rev().copied()).map(copy).count()
        };
        self.unread = 0..count as u8;
    }
}

#[derive(Default)]
pub(super) struct Ids {
    pub(super) free: FreeIds,
    /// The ids that commands have taken, and that the directory has not yet marked as reserved.
    pub(super) reserved: Vec<Entity>,
    /// How many ids commands have taken, marked or not, and have neither spawned nor given up.
    pub(super) waiting: usize,
    /// The ranges that a job has passed over, while they are off the stack.
    pub(super) passed_over: Vec<IdRange>,
}

impl Ids {
    /// Passes over `skipped` ids of the ranges, and reserves the next `used`.
    fn advance(&mut self, mut skipped: u64, mut used: u64) {
        while skipped > 0 {
            let range = self.free.take_range(skipped);
            skipped -= u64::from(range.len);
            self.passed_over.push(range);
        }
        while used > 0 {
            let range = self.free.take_range(used);
            used -= u64::from(range.len);
            self.reserved.extend(range.iter());
        }
    }
}

/// Hands out ids that are not yet alive. Jobs with `Commands` take turns at it, so its lock is
/// contended only among the batches of one job.
#[derive(Default)]
pub(crate) struct Allocator {
    ids: Mutex<Ids>,
    restore_generation: RestoreGeneration,
}

impl Allocator {
    #[inline]
    pub(crate) fn restore_generation(&self) -> RestoreGeneration {
        self.restore_generation
    }

    #[inline]
    fn lock(&self) -> MutexGuard<'_, Ids> {
        self.ids.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(super) fn get_mut(&mut self) -> &mut Ids {
        self.ids.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// An id for an entity that is spawned at once.
    #[inline]
    pub(crate) fn take(&mut self) -> Entity {
        self.get_mut().free.take()
    }

    /// Notes that a command is about to spawn its id, or to give it up.
    #[inline]
    pub(crate) fn redeem(&mut self) {
        self.get_mut().waiting -= 1;
    }

    /// An id for a command, while no lane is in use.
    pub(crate) fn reserve(&self) -> Entity {
        let ids = &mut *self.lock();
        ids.waiting += 1;
        *ids.reserved.push_mut(ids.free.take())
    }

    /// Takes the ids that the lanes of one job have used out of the line. None has used more than `most`.
    fn close(&self, lanes: &mut [impl AsMut<IdLane>], most: u64) {
        let ids = &mut *self.lock();
        let (dead, count) = (ids.free.dead.len() as u64, lanes.len());
        let (mut nth, mut reached) = (0, dead);
        // Blocks come in the order of the line, so each hole is filled with an id that was passed over.
        while nth < most {
            let mut size = 0;
            for (lane, state) in lanes.iter_mut().enumerate() {
                let block = Stripe { lane, lanes: count }.block_from(nth);
                size = block.end - block.start;
                let end = block.start + size.min(state.as_mut().used.saturating_sub(nth));
                ids.waiting += (end - block.start) as usize;
                for position in block.start..end.min(dead) {
                    let id = ids.free.dead.swap_remove((dead - 1 - position) as usize);
                    ids.reserved.push(id);
                }
                let start = block.start.max(dead);
                if start < end {
                    ids.advance(start - reached, end - start);
                    reached = end;
                }
            }
            nth += size;
        }
        ids.free.ranges.extend(ids.passed_over.drain(..).rev());
        let gained =
            (ids.free.entries() as u64).saturating_sub(2 * u64::from(ids.free.after_joining));
        if reached > dead && gained >= WORTH_JOINING as u64 {
            ids.free.join_runs();
        }
    }

    pub(super) fn save(&self) -> FreeIds {
        self.lock().free.clone()
    }

    /// Goes back to `saved`, which voids every id that is reserved.
    pub(super) fn restore(&mut self, saved: FreeIds) {
        self.restore_generation.0 += 1;
        let ids = self.get_mut();
        ids.free = saved;
        ids.reserved.clear();
        ids.waiting = 0;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    impl AsMut<IdLane> for IdLane {
        fn as_mut(&mut self) -> &mut Self {
            self
        }
    }

    /// The ids of a job whose batches spawn so many entities each, in ascending order.
    fn run_job(allocator: &mut Allocator, spawns: &[usize]) -> Vec<Entity> {
        let mut lanes: Vec<_> = spawns.iter().map(|_| IdLane::default()).collect();
        let mut taken = Vec::new();
        for (lane, count) in spawns.iter().enumerate().rev() {
            let lanes_in_all = spawns.len();
            let stripe = Stripe {
                lane,
                lanes: lanes_in_all,
            };
            taken.extend((0..*count).map(|_| lanes[lane].next(stripe, allocator)));
        }
        IdLane::close_all(&mut lanes, || allocator);
        let mut reserved = core::mem::take(&mut allocator.get_mut().reserved);
        reserved.sort();
        taken.sort();
        assert!(
            reserved == taken,
            "closing takes just the ids that were used"
        );
        taken
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_id_is_given_twice_and_none_is_lost(jobs in prop::collection::vec(
            (prop::collection::vec(prop_oneof![6 => 0..1usize, 6 => 0..40usize, 1 => 0..9000usize], 1..6), 1..4usize),
            1..8,
        )) {
            let mut allocator = Allocator::default();
            let (mut given, mut live) = (BTreeSet::new(), BTreeSet::new());
            for (spawns, deaths) in jobs {
                for id in run_job(&mut allocator, &spawns) {
                    prop_assert!(given.insert(id) && live.insert(id.index));
                    if (id.index as usize / 100).is_multiple_of(deaths) {
                        live.remove(&id.index);
                        allocator.get_mut().free.release(id);
                    }
                }
                let FreeIds { dead, ranges, .. } = allocator.save();
                let in_ranges: u64 = ranges.iter().map(|range| u64::from(range.len)).sum();
                prop_assert_eq!(in_ranges + (dead.len() + live.len()) as u64, u64::from(u32::MAX));
            }
        }
    }

    #[test]
    fn bursts_in_one_batch_leave_few_dead_ids_to_list() {
        let mut allocator = Allocator::default();
        for round in 0..20 {
            let mut spawns = [0; 32];
            spawns[round] = 20_000;
            let ids = run_job(&mut allocator, &spawns);
            let free = &mut allocator.get_mut().free;
            assert!(free.entries() < 2 * WORTH_JOINING);
            ids.into_iter().for_each(|id| free.release(id));
        }
    }

    #[test]
    fn joining_makes_one_range_of_neighbours_but_leaves_out_a_worn_slot() {
        let mut free = FreeIds::default();
        let mut ids: Vec<_> = (0..200).map(|_| free.take()).collect();
        ids[190].generation = WORN.try_into().unwrap();
        ids.into_iter().for_each(|id| free.release(id));
        free.join_runs();
        let ranges = free.ranges.iter();
        let ranges = ranges.map(|it| (it.first.index, it.first.generation.get()));
        assert!(ranges.eq([(191, 2), (0, 2)]));
        assert!(free.dead.iter().map(|id| id.index).eq([190]));
    }

    #[test]
    fn a_slot_whose_generations_ran_out_is_retired() {
        let mut free = FreeIds::default();
        let mut last = free.take();
        last.generation = core::num::NonZeroU32::MAX;
        free.release(last);
        assert_ne!(free.take().index, last.index);
    }
}

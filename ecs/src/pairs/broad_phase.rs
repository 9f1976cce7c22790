//! The broad phase: which members may be paired, at a cost that follows the number that changed.

use core::ops::ControlFlow;

use super::grid::{Grid, turned};
use super::level::Proxy;
use super::members::MemberId;
use super::overlap::{Found, sift};

/// Which grid of an [`Index`] speaks for a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tier {
    None,
    /// Marked in this round.
    Fresh,
    /// Marked since the resting grid was built. This grid is built anew in each round.
    Recent,
    Resting,
}

/// The marks of one side.
#[derive(Clone, Default)]
struct Index<const N: usize> {
    /// Both by slot.
    marks: Vec<Proxy<N>>,
    tiers: Vec<Tier>,
    fresh_slots: Vec<MemberId>,
    recent_slots: Vec<MemberId>,
    fresh: Grid<N>,
    recent: Grid<N>,
    resting: Grid<N>,
    /// The entries of `resting` whose slots have left it.
    departed: usize,
    /// The entries that `recent` was built with since `resting` was.
    rebuilt: usize,
}

impl<const N: usize> Index<N> {
    #[inline]
    fn is(&self, slot: MemberId, tier: Tier) -> bool {
        self.tiers[slot.index()] == tier
    }

    #[inline]
    fn mark(&self, slot: MemberId) -> Option<&Proxy<N>> {
        (*self.tiers.get(slot.index())? != Tier::None).then(|| &self.marks[slot.index()])
    }

    /// Starts a round with the `mark` of each of `slots`, which are all below `count`.
    #[inline(always)]
    fn renew(
        &mut self,
        slots: &[MemberId],
        count: usize,
        mark: impl Fn(MemberId) -> Option<Proxy<N>>,
    ) {
        self.marks.resize(count, Proxy::BLANK);
        self.tiers.resize(count, Tier::None);
        // Often the same members move in every round.
        if self.fresh_slots != slots {
            self.replace_fresh(slots);
        }
        let (marks, tiers) = (&mut self.marks[..count], &mut self.tiers[..count]);
        let mut all_marked = true;
        for &slot in slots {
            let (mark, tier) = (mark(slot), &mut tiers[slot.index()]);
            if *tier == Tier::Resting {
                self.departed += 1;
            }
            match mark {
                Some(mark) => (*tier, marks[slot.index()]) = (Tier::Fresh, mark),
                None => (*tier, all_marked) = (Tier::None, false),
            }
        }
        if !all_marked {
            self.fresh_slots
                .retain(|slot| tiers[slot.index()] == Tier::Fresh);
        }
    }

    fn replace_fresh(&mut self, slots: &[MemberId]) {
        self.prune_recent();
        let tiers = &mut self.tiers[..];
        for slot in self.fresh_slots.drain(..) {
            if tiers[slot.index()] == Tier::Fresh {
                tiers[slot.index()] = Tier::Recent;
                self.recent_slots.push(slot);
            }
        }
        self.fresh_slots.extend_from_slice(slots);
    }

    fn prune_recent(&mut self) {
        let tiers = &self.tiers[..];
        self.recent_slots
            .retain(|slot| tiers[slot.index()] == Tier::Recent);
    }

    fn forget(&mut self, slot: MemberId) {
        if let Some(tier) = self.tiers.get_mut(slot.index()) {
            self.departed += usize::from(core::mem::replace(tier, Tier::None) == Tier::Resting);
        }
    }

    /// Rebuilds `resting` only when what that would have saved has paid for it.
    fn build(&mut self) {
        self.prune_recent();
        self.rebuilt += self.recent_slots.len();
        if self.rebuilt + 2 * self.departed > self.resting.len() {
            let staying = self.resting.slots();
            self.recent_slots
                .extend(staying.filter(|slot| self.tiers[slot.index()] == Tier::Resting));
            self.resting.build(&self.recent_slots, &self.marks);
            for slot in self.recent_slots.drain(..) {
                self.tiers[slot.index()] = Tier::Resting;
            }
            (self.rebuilt, self.departed) = (0, 0);
        }
        self.recent.build(&self.recent_slots, &self.marks);
        self.fresh.build(&self.fresh_slots, &self.marks);
    }

    /// Joins `fresh` with the marks here that are from earlier rounds.
    fn join_earlier(&self, fresh: &Grid<N>, found: &mut Found<'_>) -> ControlFlow<()> {
        fresh.join(&self.recent, found)?;
        fresh.join(&self.resting, &mut |pairs| {
            found(sift(pairs, |[_, ours]| self.is(ours, Tier::Resting)))
        })
    }
}

/// How the members of some candidates may be seated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seating {
    /// The first is for the first side.
    AsGiven,
    /// Either may be on either side.
    EitherWay,
}

/// Takes a batch of candidates, which it may overwrite.
pub type Candidates<'a> = dyn FnMut(Seating, &mut [[MemberId; 2]]) -> ControlFlow<()> + 'a;

/// The marks of both sides. A round is `renew` and then `candidates`.
#[derive(Clone)]
pub(super) struct Broad<const N: usize> {
    first: Index<N>,
    /// None while every member has had one mark for both sides, which halves the work.
    second: Option<Index<N>>,
}

impl<const N: usize> Broad<N> {
    pub(super) fn new() -> Self {
        Self {
            first: Index::default(),
            second: None,
        }
    }

    fn indexes(&mut self) -> impl Iterator<Item = &mut Index<N>> {
        [&mut self.first].into_iter().chain(&mut self.second)
    }

    /// Starts a round with the mark on each side of each of `slots`, which are all below `count`.
    /// `alike` promises that the two are equal.
    #[inline(always)]
    pub(super) fn renew(
        &mut self,
        (slots, count): (&[MemberId], usize),
        first: impl Fn(MemberId) -> Option<Proxy<N>>,
        second: impl Fn(MemberId) -> Option<Proxy<N>>,
        alike: bool,
    ) {
        self.first.renew(slots, count, first);
        let differs = |slot: &MemberId| self.first.mark(*slot) != second(*slot).as_ref();
        if self.second.is_some() || !alike && slots.iter().any(differs) {
            let index = self.second.get_or_insert_with(|| self.first.clone());
            index.renew(slots, count, second);
        }
        self.indexes().for_each(Index::build);
    }

    /// Takes the marks of a slot away, between rounds.
    pub(super) fn forget(&mut self, slot: MemberId) {
        self.indexes().for_each(|index| index.forget(slot));
    }

    /// Whether the marks of a pair still meet.
    #[inline]
    pub(super) fn meet(&self, [a, b]: [MemberId; 2]) -> bool {
        let second = self.second.as_ref().unwrap_or(&self.first);
        matches!((self.first.mark(a), second.mark(b)), (Some(a), Some(b)) if a.meets(b))
    }

    /// Gives each candidate that has a member which was marked in this round, once.
    pub(super) fn candidates(&self, found: &mut Candidates<'_>) -> ControlFlow<()> {
        let first = &self.first;
        let Some(second) = &self.second else {
            let found: &mut Found<'_> = &mut |pairs| found(Seating::EitherWay, pairs);
            first.fresh.join_self(found)?;
            return first.join_earlier(&first.fresh, found);
        };
        let found: &mut Found<'_> = &mut |pairs| found(Seating::AsGiven, pairs);
        first.fresh.join(&second.fresh, found)?;
        second.join_earlier(&first.fresh, found)?;
        first.join_earlier(&second.fresh, &mut |pairs| found(turned(pairs)))
    }
}

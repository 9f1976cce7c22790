//! The broad phase: which members may be paired, at a cost that follows the number that changed.

use core::ops::ControlFlow;

use super::grid::{Grid, turned};
use super::level::Mark;
use super::members::Slot;
use super::sieve::{Found, sift};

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
    marks: Vec<Mark<N>>,
    tiers: Vec<Tier>,
    fresh_slots: Vec<Slot>,
    recent_slots: Vec<Slot>,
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
    fn is(&self, slot: Slot, tier: Tier) -> bool {
        self.tiers[slot.index()] == tier
    }

    #[inline]
    fn mark(&self, slot: Slot) -> Option<&Mark<N>> {
        (*self.tiers.get(slot.index())? != Tier::None).then(|| &self.marks[slot.index()])
    }

    fn start_round(&mut self, slots: usize) {
        self.marks.resize(slots, Mark::BLANK);
        self.tiers.resize(slots, Tier::None);
        self.prune_recent();
        let tiers = &mut self.tiers[..];
        self.recent_slots
            .extend_from_slice(sift(&mut self.fresh_slots, |slot| {
                let tier = &mut tiers[slot.index()];
                let stays = *tier == Tier::Fresh;
                if stays {
                    *tier = Tier::Recent;
                }
                stays
            }));
        self.fresh_slots.clear();
    }

    fn prune_recent(&mut self) {
        let tiers = &self.tiers[..];
        self.recent_slots
            .retain(|slot| tiers[slot.index()] == Tier::Recent);
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, mark: Option<Mark<N>>) {
        let Some(tier) = self.tiers.get_mut(slot.index()) else {
            return;
        };
        self.departed += usize::from(*tier == Tier::Resting);
        *tier = Tier::None;
        if let Some(mark) = mark {
            (*tier, self.marks[slot.index()]) = (Tier::Fresh, mark);
            self.fresh_slots.push(slot);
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
pub type Candidates<'a> = dyn FnMut(Seating, &mut [[Slot; 2]]) -> ControlFlow<()> + 'a;

/// The marks of both sides. A round is `start_round`, `set` at most once for each slot, `build`, and
/// then `candidates`.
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

    pub(super) fn start_round(&mut self, slots: usize) {
        self.indexes().for_each(|index| index.start_round(slots));
    }

    /// Gives a slot its mark on each side.
    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, first: Option<Mark<N>>, second: Option<Mark<N>>) {
        if self.second.is_some() || first != second {
            let index = self.second.get_or_insert_with(|| self.first.clone());
            index.set(slot, second);
        }
        self.first.set(slot, first);
    }

    /// Gives a slot one mark for both sides. With none it may be called between rounds too.
    #[inline(always)]
    pub(super) fn set_both(&mut self, slot: Slot, mark: Option<Mark<N>>) {
        if let Some(second) = &mut self.second {
            second.set(slot, mark);
        }
        self.first.set(slot, mark);
    }

    pub(super) fn build(&mut self) {
        self.indexes().for_each(Index::build);
    }

    /// Whether the marks of a pair still meet.
    #[inline]
    pub(super) fn meet(&self, [a, b]: [Slot; 2]) -> bool {
        let second = self.second.as_ref().unwrap_or(&self.first);
        matches!((self.first.mark(a), second.mark(b)), (Some(a), Some(b)) if a.meets(b))
    }

    /// Gives each candidate that has a member which was set in this round, once.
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

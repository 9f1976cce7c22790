//! The broad phase: finds candidate pairs, at a cost that follows the number of members that changed.
//!
//! Each side keeps three grids, by how lately a member changed. Only the members of the current round
//! are searched for, and the large grid of resting members is seldom rebuilt.

use core::ops::ControlFlow;
use std::collections::BTreeMap;

use super::grid::{Grid, swap_sides};
use super::overlap::{Found, retain_in_place};
use super::proxy::{Proxy, ProxyId};

/// The hash of a member's key on each side where it has a proxy.
pub(crate) type KeyHashes = [Option<u32>; 2];

/// Which grid of a [`SideGrids`] holds a member's current proxy.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tier {
    None,
    /// Updated in this round.
    Fresh,
    /// Updated since the resting grid was built. The recent grid is rebuilt in each round.
    Recent,
    Resting,
}

/// The proxies of one side, and the grids that they are sorted into.
#[derive(Clone, Default)]
struct SideGrids<const N: usize> {
    /// Indexed by member id, like `tiers`.
    proxies: Vec<Proxy<N>>,
    tiers: Vec<Tier>,
    fresh_ids: Vec<ProxyId>,
    recent_ids: Vec<ProxyId>,
    fresh: Grid<N>,
    recent: Grid<N>,
    resting: Grid<N>,
    /// The number of stale entries in `resting`, whose members have changed or gone.
    departed: usize,
    /// The total number of entries that `recent` was built with since `resting` was last built.
    rebuilt: usize,
}

impl<const N: usize> SideGrids<N> {
    #[inline]
    fn proxy(&self, id: ProxyId) -> Option<&Proxy<N>> {
        (*self.tiers.get(id.index())? != Tier::None).then(|| &self.proxies[id.index()])
    }

    /// Starts a round with a new `proxy` for each of `ids`, which are all below `count`.
    #[inline(always)]
    fn update(
        &mut self,
        ids: &[ProxyId],
        count: usize,
        proxy: impl Fn(ProxyId) -> Option<Proxy<N>>,
    ) {
        self.proxies.resize(count, Proxy::BLANK);
        self.tiers.resize(count, Tier::None);
        // Often the same members move in every round.
        if self.fresh_ids != ids {
            self.replace_fresh(ids);
        }
        let (proxies, tiers) = (&mut self.proxies[..count], &mut self.tiers[..count]);
        let mut all_have_proxies = true;
        for &id in ids {
            let (proxy, tier) = (proxy(id), &mut tiers[id.index()]);
            if *tier == Tier::Resting {
                self.departed += 1;
            }
            match proxy {
                Some(proxy) => (*tier, proxies[id.index()]) = (Tier::Fresh, proxy),
                None => (*tier, all_have_proxies) = (Tier::None, false),
            }
        }
        if !all_have_proxies {
            self.fresh_ids.retain(|id| tiers[id.index()] == Tier::Fresh);
        }
    }

    fn replace_fresh(&mut self, ids: &[ProxyId]) {
        self.prune_recent();
        let tiers = &mut self.tiers[..];
        for id in self.fresh_ids.drain(..) {
            if tiers[id.index()] == Tier::Fresh {
                tiers[id.index()] = Tier::Recent;
                self.recent_ids.push(id);
            }
        }
        self.fresh_ids.extend_from_slice(ids);
    }

    fn prune_recent(&mut self) {
        let tiers = &self.tiers[..];
        self.recent_ids
            .retain(|id| tiers[id.index()] == Tier::Recent);
    }

    fn forget(&mut self, id: ProxyId) {
        if let Some(tier) = self.tiers.get_mut(id.index()) {
            self.departed += usize::from(core::mem::replace(tier, Tier::None) == Tier::Resting);
        }
    }

    /// Builds the grids. The cost of `resting` is amortised: it is rebuilt only when the work wasted on
    /// recent and stale entries exceeds its size.
    fn build(&mut self) {
        self.prune_recent();
        self.rebuilt += self.recent_ids.len();
        if self.rebuilt + 2 * self.departed > self.resting.len() {
            let staying = self.resting.ids();
            self.recent_ids
                .extend(staying.filter(|id| self.tiers[id.index()] == Tier::Resting));
            self.resting.build(&self.recent_ids, &self.proxies);
            for id in self.recent_ids.drain(..) {
                self.tiers[id.index()] = Tier::Resting;
            }
            (self.rebuilt, self.departed) = (0, 0);
        }
        self.recent.build(&self.recent_ids, &self.proxies);
        self.fresh.build(&self.fresh_ids, &self.proxies);
    }

    /// Joins `fresh` with this side's proxies from earlier rounds.
    fn join_earlier(&self, fresh: &Grid<N>, found: &mut Found<'_>) -> ControlFlow<()> {
        fresh.join(&self.recent, found)?;
        let still_rests = |[_, ours]: [ProxyId; 2]| self.tiers[ours.index()] == Tier::Resting;
        fresh.join(&self.resting, &mut |pairs| {
            found(retain_in_place(pairs, still_rests))
        })
    }
}

/// The proxies of both sides. A round calls `update` and then `candidates`.
#[derive(Clone, Default)]
pub(crate) struct BroadPhase<const N: usize> {
    first: SideGrids<N>,
    /// `None` while every member has had the same proxy on both sides, which halves the work.
    second: Option<SideGrids<N>>,
}

impl<const N: usize> BroadPhase<N> {
    fn sides(&mut self) -> impl Iterator<Item = &mut SideGrids<N>> {
        [&mut self.first].into_iter().chain(&mut self.second)
    }

    /// Starts a round with a new proxy on each side for each of `ids`, which are all below `count`.
    /// `same_proxies` says that `first` and `second` are known to give equal results.
    #[inline(always)]
    pub(crate) fn update(
        &mut self,
        (ids, count): (&[ProxyId], usize),
        first: impl Fn(ProxyId) -> Option<Proxy<N>>,
        second: impl Fn(ProxyId) -> Option<Proxy<N>>,
        same_proxies: bool,
    ) {
        self.first.update(ids, count, first);
        let differs = |id: &ProxyId| self.first.proxy(*id) != second(*id).as_ref();
        if self.second.is_some() || !same_proxies && ids.iter().any(differs) {
            let grids = self.second.get_or_insert_with(|| self.first.clone());
            grids.update(ids, count, second);
        }
        self.sides().for_each(SideGrids::build);
    }

    /// Removes a member's proxies, between rounds.
    pub(crate) fn forget(&mut self, id: ProxyId) {
        self.sides().for_each(|grids| grids.forget(id));
    }

    /// Whether the proxies of a pair still overlap.
    #[inline]
    pub(crate) fn overlaps(&self, [a, b]: [ProxyId; 2]) -> bool {
        let second = self.second.as_ref().unwrap_or(&self.first);
        matches!((self.first.proxy(a), second.proxy(b)), (Some(a), Some(b)) if a.overlaps(b))
    }

    fn proxies(&self, id: ProxyId) -> [Option<Proxy<N>>; 2] {
        [&self.first, self.second.as_ref().unwrap_or(&self.first)].map(|it| it.proxy(id).copied())
    }

    pub(crate) fn key_hashes(&self, id: ProxyId) -> KeyHashes {
        self.proxies(id).map(|it| Some(it?.key))
    }

    /// Makes a round in which members keep their boxes, and get other hashes.
    #[cold]
    pub(crate) fn set_key_hashes(&mut self, hashes: &BTreeMap<ProxyId, KeyHashes>) {
        let old: BTreeMap<_, _> = hashes.keys().map(|id| (*id, self.proxies(*id))).collect();
        let new = |side: usize, id| {
            let key = hashes[&id][side]?;
            Some(Proxy {
                key,
                ..old[&id][side]?
            })
        };
        let (ids, count) = (
            Vec::from_iter(hashes.keys().copied()),
            self.first.tiers.len(),
        );
        self.update((&ids, count), |id| new(0, id), |id| new(1, id), false);
    }

    /// A broad phase in which the member `i` has the proxies that `old_ids[i]` has in this one.
    #[cold]
    pub(crate) fn renumbered(&self, old_ids: &[ProxyId]) -> Self {
        let ids = Vec::from_iter((0..old_ids.len() as u32).map(ProxyId::at));
        let proxy = |side: usize, id: ProxyId| self.proxies(old_ids[id.index()])[side];
        let mut new = Self::default();
        new.update(
            (&ids, ids.len()),
            |id| proxy(0, id),
            |id| proxy(1, id),
            false,
        );
        new
    }

    /// Whether every member has had the same proxy on both sides.
    pub(crate) fn is_symmetric(&self) -> bool {
        self.second.is_none()
    }

    /// Reports, once each, the candidates with a member that was updated in this round.
    pub(crate) fn candidates(&self, found: &mut Found<'_>) -> ControlFlow<()> {
        let first = &self.first;
        let Some(second) = &self.second else {
            first.fresh.join_self(found)?;
            return first.join_earlier(&first.fresh, found);
        };
        first.fresh.join(&second.fresh, found)?;
        second.join_earlier(&first.fresh, found)?;
        first.join_earlier(&second.fresh, &mut |pairs| found(swap_sides(pairs)))
    }
}

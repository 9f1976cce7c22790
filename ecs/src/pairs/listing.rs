//! The pairs of a tuple, or of all the tuples under a contract, as one list.

use core::any::TypeId;
use core::ops::Range;

use super::members::Member;
use super::registry::{StoreId, tuples};
use super::store::Store;
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::type_info::CastFn;
use crate::storage::ticks::Tick;
use crate::world::cell::UnsafeWorldCell;

/// One tuple type in a listing.
struct Source {
    store: *const Store,
    cast: Option<CastFn>,
    sides: [&'static [&'static Data]; 2],
}

// SAFETY: the pointer stands for a `&Store`.
unsafe impl Send for Source {}
// SAFETY: as above.
unsafe impl Sync for Source {}

/// Where a pair is: a position among the sources, and one among that store's links.
type Address = (usize, usize);

/// One pair.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    pub(super) members: [&'a Member; 2],
    pub(super) sides: [&'static [&'static Data]; 2],
    pub(super) state: *mut u8,
    pub(super) cast: Option<CastFn>,
}

/// What [`View`] needs, kept between runs. It is used with one world only.
pub(super) struct Listing {
    target: TypeId,
    /// The tuples that are or implement the target, in name order.
    ids: Vec<StoreId>,
    sources: Vec<Source>,
    /// How many tuple types the world had when `ids` was made.
    known: usize,
    /// The pairs of all sources, oldest first, if there are several sources.
    merged: Vec<Address>,
    /// The sum of the revisions of the sources, which rises whenever any of them changes.
    revision: u64,
}

impl Listing {
    pub(super) fn new(target: TypeId) -> Self {
        Self {
            target,
            ids: Vec::new(),
            sources: Vec::new(),
            known: 0,
            merged: Vec::new(),
            revision: 0,
        }
    }

    /// The stores that it lists, among those that `world` has now.
    pub(super) fn stores(&mut self, world: UnsafeWorldCell<'_>) -> &[StoreId] {
        let all = tuples(world);
        if self.known != all.len() {
            self.known = all.len();
            let listed = all
                .iter()
                .filter(|(it, _)| it.value.answers_to(self.target));
            (self.ids, self.sources) = listed
                .map(|(rules, id)| {
                    let source = Source {
                        store: core::ptr::null(),
                        cast: rules.value.casts.find(self.target),
                        sides: rules.declared().sides,
                    };
                    (*id, source)
                })
                .unzip();
        }
        &self.ids
    }

    /// # Safety
    /// Nothing rechecks the listed tuples meanwhile.
    pub(super) unsafe fn refresh(&mut self, world: UnsafeWorldCell<'_>) {
        self.stores(world);
        let mut revision = 0;
        for (id, source) in self.ids.iter().zip(&mut self.sources) {
            // SAFETY: the caller's promise.
            let store = unsafe { id.read(world) };
            revision += store.pair_list.revision();
            source.store = store;
        }
        if core::mem::replace(&mut self.revision, revision) != revision && self.sources.len() > 1 {
            let mut merged = core::mem::take(&mut self.merged);
            // SAFETY: the pointers were just set.
            let view = unsafe { self.view() };
            merged.clear();
            for source in 0..self.sources.len() {
                merged
                    .extend((0..view.store(source).pair_list.links().len()).map(|at| (source, at)));
            }
            merged.sort_unstable_by_key(|address| view.rank(*address));
            self.merged = merged;
        }
    }

    /// # Safety
    /// Since the last `refresh`, and while the result is in use, no listed store is borrowed mutably.
    #[inline(always)]
    pub(super) unsafe fn view(&self) -> View<'_> {
        View(self)
    }
}

/// Invariant: the listing is current, and its stores can be read.
#[derive(Clone, Copy)]
pub(super) struct View<'a>(&'a Listing);

impl<'a> View<'a> {
    #[inline(always)]
    fn store(self, source: usize) -> &'a Store {
        // SAFETY: the invariant.
        unsafe { &*self.0.sources[source].store }
    }

    pub(super) fn revision(self) -> u64 {
        self.0.revision
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        match self.0.sources.len() {
            1 => self.store(0).pair_list.links().len(),
            _ => self.0.merged.len(),
        }
    }

    /// Sorts pairs oldest first, then by entity, and then by the names of tuples and implementers.
    fn rank(self, address @ (source, position): Address) -> (Tick, [Entity; 2], Address) {
        let store = self.store(source);
        let link = store.pair_list.links()[position];
        (link.born, store.members.entities(link.slots), address)
    }

    #[inline(always)]
    fn at(self, (source, position): Address) -> Listed<'a> {
        let (store, Source { cast, sides, .. }) = (self.store(source), &self.0.sources[source]);
        let [a, b] = store.pair_list.links()[position].slots;
        Listed {
            members: [&store.members[a], &store.members[b]],
            sides: *sides,
            state: store.pair_list.state(position),
            cast: *cast,
        }
    }

    /// The pair at a position in the list. No two positions give one state.
    #[inline(always)]
    pub(super) fn get(self, index: usize) -> Listed<'a> {
        self.at(match self.0.sources.len() {
            1 => (0, index),
            _ => self.0.merged[index],
        })
    }

    #[inline(always)]
    pub(super) fn all(self) -> Range<usize> {
        0..self.len()
    }

    /// The first pair of `a` and `b` that is `wanted`. An `unordered` one has its members turned to fit.
    pub(super) fn find(
        self,
        [a, b]: [Entity; 2],
        wanted: impl Fn(Listed<'a>) -> bool,
    ) -> Option<Listed<'a>> {
        let pairs = (0..self.0.sources.len()).flat_map(|source| {
            let store = self.store(source);
            let turned = store.rules.unordered && a > b;
            let entities = if turned { [b, a] } else { [a, b] };
            let positions = store.pair_list.between(&store.members, entities);
            positions.map(move |position| {
                let mut pair = self.at((source, position));
                pair.members.rotate_left(usize::from(turned));
                (self.rank((source, position)), pair)
            })
        });
        let first = pairs
            .filter(|(_, pair)| wanted(*pair))
            .min_by_key(|(rank, _)| *rank);
        first.map(|(_, pair)| pair)
    }
}

//! The pairs of a tuple, or of all the tuples under a contract, as one list.

use core::any::TypeId;

use super::edges::members::PairMember;
use super::registry::{StoreId, stores};
use super::store::Store;
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::type_info::CastFn;
use crate::storage::ticks::Tick;
use crate::world::cell::UnsafeWorldCell;

/// One tuple type in a listing.
pub(super) struct ListedStore {
    pub(super) id: StoreId,
    store: *const Store,
    cast: Option<CastFn>,
    sides: [&'static [&'static Data]; 2],
}

// SAFETY: the pointer is only used as a `&Store`, and `Store` is `Sync`.
unsafe impl Send for ListedStore {}
// SAFETY: the pointer is only used as a `&Store`, and `Store` is `Sync`.
unsafe impl Sync for ListedStore {}

/// Where a pair is: a position among the sources, and one among that store's links.
type Address = (usize, usize);

/// The members and the state of one pair.
#[derive(Clone, Copy)]
pub(super) struct PairRef<'a> {
    pub(super) members: [&'a PairMember; 2],
    pub(super) sides: [&'static [&'static Data]; 2],
    pub(super) state: *mut u8,
    pub(super) cast: Option<CastFn>,
}

/// The data behind a [`View`], kept between runs. A listing is used with one world only.
pub(super) struct Listing {
    target: TypeId,
    /// The tuples that are or implement the target, in name order.
    sources: Vec<ListedStore>,
    /// How many tuple types the world had when `sources` was made.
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
            sources: Vec::new(),
            known: 0,
            merged: Vec::new(),
            revision: 0,
        }
    }

    /// Updates and returns the listed stores, from those that `world` has now.
    pub(super) fn stores(&mut self, world: UnsafeWorldCell<'_>) -> &[ListedStore] {
        let all = stores(world.extensions());
        if self.known != all.len() {
            self.known = all.len();
            self.sources = all
                .iter()
                .filter(|(rules, _)| rules.value.answers_to(self.target))
                .map(|&(rules, id)| ListedStore {
                    id,
                    store: core::ptr::null(),
                    cast: rules.value.casts.find(self.target),
                    sides: rules.declared().sides,
                })
                .collect();
        }
        &self.sources
    }

    /// Brings the listing up to date with `world`.
    ///
    /// # Safety
    /// Nothing rechecks the listed tuples meanwhile.
    pub(super) unsafe fn refresh(&mut self, world: UnsafeWorldCell<'_>) {
        self.stores(world);
        let mut revision = 0;
        for source in &mut self.sources {
            // SAFETY: the caller guarantees that nothing rechecks this tuple.
            let store = unsafe { source.id.read(world) };
            revision += store.edges.revision();
            source.store = store;
        }
        if core::mem::replace(&mut self.revision, revision) != revision && self.sources.len() > 1 {
            let mut merged = core::mem::take(&mut self.merged);
            // SAFETY: the loop above just set the pointers, and nothing writes the stores during this
            // call.
            let view = unsafe { self.view() };
            merged.clear();
            for source in 0..self.sources.len() {
                let positions = view.store(source).edges.positions();
                merged.extend(positions.map(|position| (source, position)));
            }
            merged.sort_unstable_by_key(|address| view.rank(*address));
            merged.shrink_to(4 * merged.len() + 1024);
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
        // SAFETY: `refresh` set the pointer, and the caller of `Listing::view` guarantees that the store
        // has not been borrowed mutably since.
        unsafe { &*self.0.sources[source].store }
    }

    pub(super) fn revision(self) -> u64 {
        self.0.revision
    }

    /// An exclusive upper bound on the positions in the list.
    #[inline]
    pub(super) fn len(self) -> usize {
        match self.0.sources.len() {
            1 => self.store(0).edges.links().len(),
            _ => self.0.merged.len(),
        }
    }

    /// The sort key of a pair: oldest first, then by entity, and then by the names of tuples and
    /// implementers.
    fn rank(self, address @ (source, position): Address) -> (Tick, [Entity; 2], Address) {
        let store = self.store(source);
        let link = store.edges.links()[position];
        (link.born, store.edges.members.entities(link.ids), address)
    }

    #[inline(always)]
    fn at(self, (source, position): Address) -> Option<PairRef<'a>> {
        let (store, ListedStore { cast, sides, .. }) =
            (self.store(source), &self.0.sources[source]);
        let state = store.edges.state(position)?;
        let [a, b] = store.edges.links()[position].ids;
        Some(PairRef {
            members: [&store.edges.members[a], &store.edges.members[b]],
            sides: *sides,
            state,
            cast: *cast,
        })
    }

    /// The pair at a position in the list, unless it has ended. No two positions give one state.
    #[inline(always)]
    pub(super) fn get(self, index: usize) -> Option<PairRef<'a>> {
        self.at(match self.0.sources.len() {
            1 => (0, index),
            _ => self.0.merged[index],
        })
    }

    /// The first pair of `a` and `b` that is `wanted`. The members of an `unordered` pair are swapped to
    /// match the arguments.
    pub(super) fn find(
        self,
        [a, b]: [Entity; 2],
        wanted: impl Fn(PairRef<'a>) -> bool,
    ) -> Option<PairRef<'a>> {
        let mut first = None;
        for source in 0..self.0.sources.len() {
            let store = self.store(source);
            store.between([a, b], |position| {
                let address = (source, position as usize);
                let Some(mut pair) = self.at(address) else {
                    return;
                };
                pair.members
                    .rotate_left(usize::from(store.rules.unordered && a > b));
                let rank = self.rank(address);
                if wanted(pair) && first.is_none_or(|(best, _)| rank < best) {
                    first = Some((rank, pair));
                }
            });
        }
        first.map(|(_, pair)| pair)
    }
}

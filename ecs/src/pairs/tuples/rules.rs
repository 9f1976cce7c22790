//! The closures of one tuple type, behind a trait, so that the rest of its store is compiled once.

use core::any::{Any, TypeId};
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;
use core::ops::ControlFlow;
use std::collections::BTreeMap;

use rustc_hash::FxBuildHasher;

use super::item_cache::{ItemCache, SideTerms};
use crate::pairs::edges::members::{MemberId, MemberSide, Members, PairMember, Status};
use crate::parallel::prefetch::PREFETCH_DISTANCE;
use crate::query::data::QueryData;
use crate::query::filter::SystemTicks;
use crate::query::scan::Scan;
use crate::query::state::{QueryStateOf, matches_of};
use crate::spatial::broad_phase::{BroadPhase, KeyHashes};
use crate::spatial::overlap::Found;
use crate::spatial::proxy::Proxy;
use crate::storage::Storage;
use crate::storage::ticks::Tick;

/// Decides which members are paired.
///
/// A value is used with one storage only. [`update_bounds`](Self::update_bounds) starts a *round*, which
/// lasts until the storage's structure changes or a part of a side is written.
pub trait PairRules: Send + Sync {
    /// Whether the two sides are one type.
    fn is_mirrored(&self) -> bool;

    /// Takes a member out of the broad phase.
    fn forget(&mut self, id: MemberId);

    /// Gives the proxies of `old_ids[i]` to the member `i`, and frees all else.
    fn renumber(&mut self, old_ids: &[MemberId]);

    /// Starts a round, with new keys and boxes for the visible members among `ids`.
    ///
    /// # Safety
    /// `storage` is the only one that `self` is used with, and nothing writes the parts of the sides
    /// during the call.
    unsafe fn update_bounds(&mut self, storage: &Storage, members: &Members, ids: &[MemberId]);

    /// Whether the members of this round's candidates may take either side. If not, the first member of
    /// each is on the first side.
    fn is_symmetric(&self) -> bool;

    /// Reports each candidate with a member that was updated in this round.
    fn candidates(&self, found: &mut Found<'_>) -> ControlFlow<()>;

    /// Whether a pair is still a candidate.
    fn overlaps(&self, pair: [MemberId; 2]) -> bool;

    /// Sets `passed[i]` to whether the keys of `pairs[i]` are equal and `when` holds.
    ///
    /// # Safety
    /// A round on `storage` has started, and lasts for the whole call.
    unsafe fn narrow_phase(
        &self,
        storage: &Storage,
        members: &Members,
        pairs: &[[MemberId; 2]],
        passed: &mut [bool],
    );

    /// Writes the state of a new pair to `target`. Returns `false`, and writes nothing, if a member's
    /// components are missing.
    ///
    /// # Safety
    /// A round on `storage` has started, and lasts for the whole call. `target` is aligned and valid for
    /// a write of the tuple's type.
    unsafe fn init(
        &self,
        storage: &Storage,
        members: &Members,
        pair: [MemberId; 2],
        target: *mut u8,
    ) -> bool;

    /// The hashes under which a member is found.
    fn key_hashes(&self, id: MemberId) -> KeyHashes;

    /// Lets members be found under other hashes, until they are next updated.
    fn set_key_hashes(&mut self, hashes: &BTreeMap<MemberId, KeyHashes>);

    /// A copy with the same broad phase and empty caches, which is not yet tied to a storage.
    fn duplicate(&self) -> Box<dyn PairRules>;
}

type OfOne<D, R> = for<'a> fn(<D as QueryData>::Item<'a>) -> R;
type OfTwo<A, B, R> = for<'a> fn(<A as QueryData>::Item<'a>, <B as QueryData>::Item<'a>) -> R;
type Corners<const N: usize> = ([f32; N], [f32; N]);

/// The [`PairRules`] of a tuple `T` whose sides have the terms `A` and `B`.
pub struct PairRulesOf<T, A, B>(Box<dyn PairRules>, PhantomData<*mut (T, A, B)>);

/// Erases the types of a tuple's rules. The tuple's options run inside `make`, so that a `return` among
/// them cannot give the rules of another tuple.
pub fn erase_rules<T, A, B>(make: fn() -> PairRulesOf<T, A, B>) -> Box<dyn PairRules> {
    make().0
}

/// Wraps the closures of a tuple.
pub fn judge<T, A, B, K, const N: usize>(
    init: OfTwo<A, B, T>,
    when: OfTwo<A, B, bool>,
    key_a: OfOne<A, K>,
    key_b: OfOne<B, K>,
    bounds_a: OfOne<A, Corners<N>>,
    bounds_b: OfOne<B, Corners<N>>,
) -> PairRulesOf<T, A, B>
where
    T: 'static,
    A: SideTerms,
    B: SideTerms,
    K: Hash + Eq + 'static,
{
    let closures = Closures::<T, A, B, K, N> {
        init,
        when,
        a: SideClosures::new(key_a, bounds_a),
        b: SideClosures::new(key_b, bounds_b),
        broad_phase: BroadPhase::default(),
    };
    PairRulesOf(Box::new(closures), PhantomData)
}

/// The closures of one side, and the means to fetch their arguments.
struct SideClosures<D: SideTerms, K, const N: usize> {
    key: OfOne<D, K>,
    bounds: OfOne<D, Corners<N>>,
    matches: QueryStateOf<D, ()>,
    cache: ItemCache<D>,
}

impl<D: SideTerms, K: Hash, const N: usize> SideClosures<D, K, N> {
    fn new(key: OfOne<D, K>, bounds: OfOne<D, Corners<N>>) -> Self {
        Self {
            key,
            bounds,
            // A member's status says whether it counts. In a save, that may lag behind its entity.
            matches: matches_of::<D, ()>().with_disabled(),
            cache: ItemCache::new(),
        }
    }

    /// Fetches a closure's argument for `member` from the storage.
    ///
    /// # Safety
    /// `matches` is current for `storage`, and nothing writes what `D` reads for `'w`.
    #[inline(always)]
    unsafe fn find<'w>(
        matches: &QueryStateOf<D, ()>,
        storage: &'w Storage,
        member: &PairMember,
    ) -> Option<D::Item<'w>> {
        // SAFETY: the caller promises that the matches are current for `storage`.
        let scan = unsafe { Scan::<D, ()>::new(storage, matches, SystemTicks::at(Tick::NEVER)) };
        let (fetch, row) = member.locate(scan, &[])?;
        // SAFETY: the row matches, `D` only reads, and the caller guarantees that nothing writes it for
        // `'w`.
        Some(unsafe { D::item(fetch, row, Tick::NEVER) })
    }

    /// Like [`find`](Self::find), but from the cache if the member was updated in this round.
    ///
    /// # Safety
    /// The side's `start_round` was called with `storage`. From then until `'w` ends, nothing changes
    /// the storage's structure or writes what `D` reads.
    #[inline(always)]
    unsafe fn item<'w>(
        &self,
        storage: &'w Storage,
        members: &Members,
        id: MemberId,
    ) -> Option<D::Item<'w>> {
        // SAFETY: `start_round` filled the cache and refreshed `matches`. The caller guarantees that the
        // storage is unchanged since, so both are valid for `'w`.
        unsafe {
            self.cache
                .get(id)
                .or_else(|| Self::find(&self.matches, storage, &members[id]))
        }
    }

    /// Caches the arguments of the visible members among `ids` that are `on_side`.
    ///
    /// # Safety
    /// `storage` is the only one that `self` is used with, and nothing writes what `D` reads during the
    /// call.
    #[inline(always)]
    unsafe fn start_round(
        &mut self,
        storage: &Storage,
        members: &Members,
        ids: &[MemberId],
        on_side: impl Fn(MemberSide) -> bool,
    ) {
        self.matches.refresh(storage);
        let matches = &self.matches;
        self.cache.update(ids, members.id_bound(), |id| {
            let member = &members[id];
            let wanted = member.status == Status::Visible && on_side(member.side);
            // SAFETY: `matches` was just refreshed, and the caller guarantees that nothing writes what
            // `D` reads.
            wanted.then(|| unsafe { Self::find(matches, storage, member) })?
        });
    }

    /// The proxy of a member, if `cache` has its item and its box has no NaN.
    ///
    /// # Safety
    /// The items in `cache` stay valid during the call.
    #[inline(always)]
    unsafe fn proxy(&self, cache: &ItemCache<D>, id: MemberId) -> Option<Proxy<N>> {
        // SAFETY: the caller guarantees that the cached items are valid, and none outlives this call.
        let item = || unsafe { cache.get(id) };
        let key = match size_of::<K>() {
            0 => 0,
            _ => FxBuildHasher.hash_one((self.key)(item()?)) as u32,
        };
        Proxy::new((self.bounds)(item()?), key)
    }
}

struct Closures<T, A: SideTerms, B: SideTerms, K, const N: usize> {
    init: OfTwo<A, B, T>,
    when: OfTwo<A, B, bool>,
    a: SideClosures<A, K, N>,
    b: SideClosures<B, K, N>,
    broad_phase: BroadPhase<N>,
}

/// The side whose cache serves the second member of a pair: `a` if the sides are one type, or else `b`.
#[inline(always)]
fn second_side<'a, A: Any, B: Any>(a: &'a A, b: &'a B) -> &'a B {
    (a as &dyn Any).downcast_ref().unwrap_or(b)
}

impl<T, A, B, K, const N: usize> PairRules for Closures<T, A, B, K, N>
where
    T: 'static,
    A: SideTerms,
    B: SideTerms,
    K: Hash + Eq + 'static,
{
    fn is_mirrored(&self) -> bool {
        TypeId::of::<A>() == TypeId::of::<B>()
    }

    fn forget(&mut self, id: MemberId) {
        self.broad_phase.forget(id);
    }

    fn renumber(&mut self, old_ids: &[MemberId]) {
        self.broad_phase = self.broad_phase.renumbered(old_ids);
        (self.a.cache, self.b.cache) = (ItemCache::new(), ItemCache::new());
    }

    unsafe fn update_bounds(&mut self, storage: &Storage, members: &Members, ids: &[MemberId]) {
        // SAFETY: the caller guarantees that `storage` is ours and that nothing writes the parts of the
        // sides.
        unsafe {
            self.a
                .start_round(storage, members, ids, |side| side != MemberSide::Second);
            if !self.is_mirrored() {
                self.b
                    .start_round(storage, members, ids, |side| side == MemberSide::Second);
            }
        }
        // Function pointers that are equal give equal results.
        let same_proxies = self.is_mirrored()
            && self.a.key as usize == self.b.key as usize
            && self.a.bounds as usize == self.b.bounds as usize;
        let (a, b) = (&self.a, &self.b);
        let second_cache = &second_side(a, b).cache;
        self.broad_phase.update(
            (ids, members.id_bound()),
            // SAFETY: `start_round` just filled this cache, and nothing writes the parts during this
            // call.
            |id| unsafe { a.proxy(&a.cache, id) },
            // SAFETY: `second_side` picks a cache that `start_round` just filled, so its items are valid
            // too.
            |id| unsafe { b.proxy(second_cache, id) },
            same_proxies,
        );
    }

    fn is_symmetric(&self) -> bool {
        self.broad_phase.is_symmetric()
    }

    fn candidates(&self, found: &mut Found<'_>) -> ControlFlow<()> {
        self.broad_phase.candidates(found)
    }

    fn overlaps(&self, pair: [MemberId; 2]) -> bool {
        self.broad_phase.overlaps(pair)
    }

    unsafe fn narrow_phase(
        &self,
        storage: &Storage,
        members: &Members,
        pairs: &[[MemberId; 2]],
        passed: &mut [bool],
    ) {
        let (first, second) = (&self.a.cache, &second_side(&self.a, &self.b).cache);
        for &[a, b] in pairs {
            first.prefetch(a);
            second.prefetch(b);
        }
        // SAFETY: the caller guarantees that the round which filled both caches still lasts.
        let prefetch_values = |&[a, b]: &[MemberId; 2]| unsafe {
            first.get(a).inspect(A::prefetch);
            second.get(b).inspect(B::prefetch);
        };
        let mut coming = pairs.iter();
        coming
            .by_ref()
            .take(PREFETCH_DISTANCE)
            .for_each(prefetch_values);
        for (&[a, b], passes) in pairs.iter().zip(passed) {
            coming.next().into_iter().for_each(prefetch_values);
            // SAFETY: the first side started the round on `storage`, and the caller guarantees that it
            // lasts.
            let a = || unsafe { self.a.item(storage, members, a) };
            // SAFETY: `second_side` picks a side that started the same round.
            let b = || unsafe { second_side(&self.a, &self.b).item(storage, members, b) };
            let holds = || {
                let same_key = size_of::<K>() == 0 || (self.a.key)(a()?) == (self.b.key)(b()?);
                Some(same_key && (self.when)(a()?, b()?))
            };
            *passes = holds() == Some(true);
        }
    }

    unsafe fn init(
        &self,
        storage: &Storage,
        members: &Members,
        [a, b]: [MemberId; 2],
        target: *mut u8,
    ) -> bool {
        // SAFETY: the caller guarantees that the round on `storage` lasts, and that `target` has room
        // for a `T`.
        unsafe {
            let a = self.a.item(storage, members, a);
            let (Some(a), Some(b)) = (a, second_side(&self.a, &self.b).item(storage, members, b))
            else {
                return false;
            };
            target.cast::<T>().write((self.init)(a, b));
        }
        true
    }

    fn key_hashes(&self, id: MemberId) -> KeyHashes {
        self.broad_phase.key_hashes(id)
    }

    fn set_key_hashes(&mut self, hashes: &BTreeMap<MemberId, KeyHashes>) {
        self.broad_phase.set_key_hashes(hashes);
    }

    fn duplicate(&self) -> Box<dyn PairRules> {
        Box::new(Self {
            init: self.init,
            when: self.when,
            a: SideClosures::new(self.a.key, self.a.bounds),
            b: SideClosures::new(self.b.key, self.b.bounds),
            broad_phase: self.broad_phase.clone(),
        })
    }
}

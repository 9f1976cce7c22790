//! The closures of one tuple type, behind a trait, so that the rest of its store is compiled once.

use core::any::{Any, TypeId};
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;
use core::ops::ControlFlow;

use rustc_hash::FxBuildHasher;

use super::broad_phase::{Broad, Candidates};
use super::item_cache::{ItemCache, SideTerms};
use super::level::Proxy;
use super::members::{Member, MemberId, Members, Seat, Status};
use crate::parallel::prefetch::AHEAD;
use crate::query::data::QueryData;
use crate::query::filter::SystemTicks;
use crate::query::scan::Scan;
use crate::query::state::{QueryStateOf, matches_of};
use crate::storage::Storage;
use crate::storage::ticks::Tick;

/// Decides which members are paired.
///
/// Each `unsafe` method needs the one storage that this judge is used with, where nothing writes the
/// parts of the sides meanwhile. All but `measure` need a `measure` since the storage last changed.
pub trait PairRules: Send + Sync {
    /// Whether the two sides are one type.
    fn is_mirrored(&self) -> bool;

    /// Takes a member out of the broad phase.
    fn forget(&mut self, slot: MemberId);

    /// Starts a round, with new keys and boxes for the visible members among `slots`.
    unsafe fn measure(&mut self, storage: &Storage, members: &Members, slots: &[MemberId]);

    /// Gives each candidate that has a member which was measured in this round.
    fn candidates(&self, found: &mut Candidates<'_>) -> ControlFlow<()>;

    /// Whether a pair is still a candidate.
    fn meet(&self, pair: [MemberId; 2]) -> bool;

    /// Tells for each of `pairs` whether its keys are equal and `when` holds.
    unsafe fn approve(
        &self,
        storage: &Storage,
        members: &Members,
        pairs: &[[MemberId; 2]],
        verdicts: &mut [bool],
    );

    /// Writes the state of a new pair to `target`, unless it tells that a member is not there.
    unsafe fn init(
        &self,
        storage: &Storage,
        members: &Members,
        pair: [MemberId; 2],
        target: *mut u8,
    ) -> bool;

    /// A judge with the same broad phase, that knows no storage yet.
    fn duplicate(&self) -> Box<dyn PairRules>;
}

type OfOne<D, R> = for<'a> fn(<D as QueryData>::Item<'a>) -> R;
type OfTwo<A, B, R> = for<'a> fn(<A as QueryData>::Item<'a>, <B as QueryData>::Item<'a>) -> R;
type Corners<const N: usize> = ([f32; N], [f32; N]);

/// The judge of a tuple `T` whose sides have the terms `A` and `B`.
pub struct PairRulesOf<T, A, B>(Box<dyn PairRules>, PhantomData<*mut (T, A, B)>);

/// Forgets the types of a judge. The options of a tuple run inside `make`, so that a `return` among
/// them cannot give the judge of another.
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
        a: Half::new(key_a, bounds_a),
        b: Half::new(key_b, bounds_b),
        broad: Broad::new(),
    };
    PairRulesOf(Box::new(closures), PhantomData)
}

/// The closures of one side.
struct Half<D: SideTerms, K, const N: usize> {
    key: OfOne<D, K>,
    bounds: OfOne<D, Corners<N>>,
    matches: QueryStateOf<D, ()>,
    lent: ItemCache<D>,
}

impl<D: SideTerms, K: Hash, const N: usize> Half<D, K, N> {
    fn new(key: OfOne<D, K>, bounds: OfOne<D, Corners<N>>) -> Self {
        Self {
            key,
            bounds,
            matches: matches_of::<D, ()>(),
            lent: ItemCache::new(),
        }
    }

    /// The argument of a closure.
    ///
    /// # Safety
    /// `matches` is current for `storage`, and nothing writes what `D` reads for `'w`.
    #[inline(always)]
    unsafe fn find<'w>(
        matches: &QueryStateOf<D, ()>,
        storage: &'w Storage,
        member: &Member,
    ) -> Option<D::Item<'w>> {
        // SAFETY: the caller promises that the matches are current for `storage`.
        let scan = unsafe { Scan::<D, ()>::new(storage, matches, SystemTicks::at(Tick::NEVER)) };
        let (fetch, row) = member.reach(scan, &[])?;
        // SAFETY: the caller's promise. The row matches, and `D` only reads.
        Some(unsafe { D::item(fetch, row, Tick::NEVER) })
    }

    /// The same, but at once for a member that was measured in this round.
    ///
    /// # Safety
    /// As for `find`, since the round began.
    #[inline(always)]
    unsafe fn lend<'w>(
        &self,
        storage: &'w Storage,
        members: &Members,
        slot: MemberId,
    ) -> Option<D::Item<'w>> {
        // SAFETY: the caller's promise.
        unsafe {
            self.lent
                .get(slot)
                .or_else(|| Self::find(&self.matches, storage, &members[slot]))
        }
    }

    /// Finds the arguments for the visible members among `slots` that are `seated` on this side.
    ///
    /// # Safety
    /// Nothing writes what `D` reads meanwhile.
    #[inline(always)]
    unsafe fn start_round(
        &mut self,
        storage: &Storage,
        members: &Members,
        slots: &[MemberId],
        seated: impl Fn(Seat) -> bool,
    ) {
        self.matches.refresh(storage);
        let matches = &self.matches;
        self.lent.renew(slots, members.slots(), |slot| {
            let member = &members[slot];
            let wanted = member.status == Status::Visible && seated(member.seat);
            // SAFETY: the caller's promise, and the matches are refreshed.
            wanted.then(|| unsafe { Self::find(matches, storage, member) })?
        });
    }

    /// The mark of a member, if `lent` has its item.
    ///
    /// # Safety
    /// As for [`ItemCache::get`], during the call.
    #[inline(always)]
    unsafe fn mark(&self, lent: &ItemCache<D>, slot: MemberId) -> Option<Proxy<N>> {
        // SAFETY: the caller's promise.
        let item = || unsafe { lent.get(slot) };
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
    a: Half<A, K, N>,
    b: Half<B, K, N>,
    broad: Broad<N>,
}

/// The half that lends for the second side: the first, if the sides are one type.
#[inline(always)]
fn second_lender<'a, A: Any, B: Any>(a: &'a A, b: &'a B) -> &'a B {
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

    fn forget(&mut self, slot: MemberId) {
        self.broad.forget(slot);
    }

    unsafe fn measure(&mut self, storage: &Storage, members: &Members, slots: &[MemberId]) {
        // SAFETY: the caller's promise.
        unsafe {
            self.a
                .start_round(storage, members, slots, |seat| seat != Seat::Second);
            if !self.is_mirrored() {
                self.b
                    .start_round(storage, members, slots, |seat| seat == Seat::Second);
            }
        }
        // Functions at one address give one result.
        let alike = self.is_mirrored()
            && self.a.key as usize == self.b.key as usize
            && self.a.bounds as usize == self.b.bounds as usize;
        let (a, b) = (&self.a, &self.b);
        let second_lent = &second_lender(a, b).lent;
        self.broad.renew(
            (slots, members.slots()),
            // SAFETY: the caller's promise, and both sides have started this round.
            |slot| unsafe { a.mark(&a.lent, slot) },
            // SAFETY: as above.
            |slot| unsafe { b.mark(second_lent, slot) },
            alike,
        );
    }

    fn candidates(&self, found: &mut Candidates<'_>) -> ControlFlow<()> {
        self.broad.candidates(found)
    }

    fn meet(&self, pair: [MemberId; 2]) -> bool {
        self.broad.meet(pair)
    }

    unsafe fn approve(
        &self,
        storage: &Storage,
        members: &Members,
        pairs: &[[MemberId; 2]],
        verdicts: &mut [bool],
    ) {
        let (first, second) = (&self.a.lent, &second_lender(&self.a, &self.b).lent);
        for &[a, b] in pairs {
            first.prefetch(a);
            second.prefetch(b);
        }
        // SAFETY: the caller's promise.
        let prefetch_values = |&[a, b]: &[MemberId; 2]| unsafe {
            first.get(a).inspect(A::prefetch);
            second.get(b).inspect(B::prefetch);
        };
        let mut coming = pairs.iter();
        coming.by_ref().take(AHEAD).for_each(prefetch_values);
        for (&[a, b], verdict) in pairs.iter().zip(verdicts) {
            coming.next().into_iter().for_each(prefetch_values);
            // SAFETY: the caller's promise.
            let a = || unsafe { self.a.lend(storage, members, a) };
            // SAFETY: as above.
            let b = || unsafe { second_lender(&self.a, &self.b).lend(storage, members, b) };
            let holds = || {
                let same_key = size_of::<K>() == 0 || (self.a.key)(a()?) == (self.b.key)(b()?);
                Some(same_key && (self.when)(a()?, b()?))
            };
            *verdict = holds() == Some(true);
        }
    }

    unsafe fn init(
        &self,
        storage: &Storage,
        members: &Members,
        [a, b]: [MemberId; 2],
        target: *mut u8,
    ) -> bool {
        // SAFETY: the caller's promise, which includes room for a `T` at `target`.
        unsafe {
            let a = self.a.lend(storage, members, a);
            let (Some(a), Some(b)) = (a, second_lender(&self.a, &self.b).lend(storage, members, b))
            else {
                return false;
            };
            target.cast::<T>().write((self.init)(a, b));
        }
        true
    }

    fn duplicate(&self) -> Box<dyn PairRules> {
        Box::new(Self {
            init: self.init,
            when: self.when,
            a: Half::new(self.a.key, self.a.bounds),
            b: Half::new(self.b.key, self.b.bounds),
            broad: self.broad.clone(),
        })
    }
}

//! The closures of one tuple type, behind a trait, so that the rest of its store is compiled once.

use core::any::TypeId;
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;
use core::ops::ControlFlow;

use rustc_hash::FxBuildHasher;

use super::broad::{Broad, Candidates};
use super::level::Mark;
use super::members::{Member, Members, Seat, Slot, Status};
use crate::query::data::{QueryData, ReadOnlyQueryData};
use crate::query::filter::Ticks;
use crate::query::matches::{MatchesOf, matches_of};
use crate::query::scan::Scan;
use crate::storage::Storage;
use crate::storage::stamps::Tick;

/// Decides which members are paired.
///
/// Each `unsafe` method needs the one storage that this judge is used with, where nothing writes the
/// parts of the sides meanwhile. All but `measure` need a `measure` since the storage last changed.
pub trait Judge: Send + Sync {
    /// Whether the two sides are one type.
    fn is_mirrored(&self) -> bool;

    /// Takes a member out of the broad phase.
    fn forget(&mut self, slot: Slot);

    /// Starts a round, with new keys and boxes for the visible members among `slots`.
    unsafe fn measure(&mut self, storage: &Storage, members: &Members, slots: &[Slot]);

    /// Gives each candidate that has a member which was measured in this round.
    fn candidates(&self, found: &mut Candidates<'_>) -> ControlFlow<()>;

    /// Tells for each of `pairs` whether it is still a candidate.
    fn meet(&self, pairs: &[[Slot; 2]], verdicts: &mut [bool]);

    /// Clears the verdict of each of `pairs` whose keys differ, or for which `when` does not hold.
    unsafe fn veto(
        &self,
        storage: &Storage,
        members: &Members,
        pairs: &[[Slot; 2]],
        verdicts: &mut [bool],
    );

    /// Writes the state of a new pair to `target`, unless it tells that a member is not there.
    unsafe fn init(&self, storage: &Storage, a: &Member, b: &Member, target: *mut u8) -> bool;

    /// A judge with the same broad phase, that knows no storage yet.
    fn duplicate(&self) -> Box<dyn Judge>;
}

type OfOne<D, R> = for<'a> fn(<D as QueryData>::Item<'a>) -> R;
type OfTwo<A, B, R> = for<'a> fn(<A as QueryData>::Item<'a>, <B as QueryData>::Item<'a>) -> R;
type Corners<const N: usize> = ([f32; N], [f32; N]);

/// The judge of a tuple `T` whose sides have the terms `A` and `B`.
pub struct JudgeOf<T, A, B>(Box<dyn Judge>, PhantomData<*mut (T, A, B)>);

/// Forgets the types of a judge. The options of a tuple run inside `make`, so that a `return` among
/// them cannot give the judge of another.
pub fn erase_judge<T, A, B>(make: fn() -> JudgeOf<T, A, B>) -> Box<dyn Judge> {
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
) -> JudgeOf<T, A, B>
where
    T: 'static,
    A: ReadOnlyQueryData + 'static,
    B: ReadOnlyQueryData + 'static,
    K: Hash + Eq + 'static,
{
    let closures = Closures::<T, A, B, K, N> {
        init,
        when,
        a: Half::new(key_a, bounds_a),
        b: Half::new(key_b, bounds_b),
        broad: Broad::new(),
    };
    JudgeOf(Box::new(closures), PhantomData)
}

/// The closures of one side.
struct Half<D: QueryData, K, const N: usize> {
    key: OfOne<D, K>,
    bounds: OfOne<D, Corners<N>>,
    matches: MatchesOf<D, ()>,
}

impl<D: ReadOnlyQueryData, K: Hash, const N: usize> Half<D, K, N> {
    fn new(key: OfOne<D, K>, bounds: OfOne<D, Corners<N>>) -> Self {
        Self {
            key,
            bounds,
            matches: matches_of::<D, ()>(),
        }
    }

    /// Makes the argument of a closure, as often as it is called.
    ///
    /// # Safety
    /// `matches` is current for `storage`, and nothing writes what `D` reads for `'w`.
    #[inline(always)]
    unsafe fn lend<'w>(
        &'w self,
        storage: &'w Storage,
        member: &Member,
    ) -> Option<impl Fn() -> D::Item<'w> + use<'w, D, K, N>> {
        let scan = Scan::<D, ()> {
            storage,
            matches: &self.matches,
            ticks: Ticks::at(Tick::NEVER),
        };
        let (fetch, row) = member.reach(scan, &[])?;
        // SAFETY: the caller's promise. The row matches, and `D` only reads.
        Some(move || unsafe { D::item(fetch, row, Tick::NEVER) })
    }

    /// # Safety
    /// As for `lend`.
    #[inline(always)]
    unsafe fn mark(&self, storage: &Storage, member: &Member) -> Option<Mark<N>> {
        // SAFETY: the caller's promise.
        let item = unsafe { self.lend(storage, member) }?;
        let key = match size_of::<K>() {
            0 => 0,
            _ => FxBuildHasher.hash_one((self.key)(item())) as u32,
        };
        Mark::new((self.bounds)(item()), key)
    }
}

struct Closures<T, A: QueryData, B: QueryData, K, const N: usize> {
    init: OfTwo<A, B, T>,
    when: OfTwo<A, B, bool>,
    a: Half<A, K, N>,
    b: Half<B, K, N>,
    broad: Broad<N>,
}

impl<T, A, B, K, const N: usize> Judge for Closures<T, A, B, K, N>
where
    T: 'static,
    A: ReadOnlyQueryData + 'static,
    B: ReadOnlyQueryData + 'static,
    K: Hash + Eq + 'static,
{
    fn is_mirrored(&self) -> bool {
        TypeId::of::<A>() == TypeId::of::<B>()
    }

    fn forget(&mut self, slot: Slot) {
        self.broad.set_both(slot, None);
    }

    unsafe fn measure(&mut self, storage: &Storage, members: &Members, slots: &[Slot]) {
        self.a.matches.refresh(storage);
        self.b.matches.refresh(storage);
        self.broad.start_round(members.slots());
        // Functions at one address give one result.
        let alike = self.a.key as usize == self.b.key as usize
            && self.a.bounds as usize == self.b.bounds as usize;
        let (a, b, broad) = (&self.a, &self.b, &mut self.broad);
        for &slot in slots {
            let member = &members[slot];
            // SAFETY: the caller's promise, and the matches are refreshed.
            unsafe {
                match (member.status, member.seat) {
                    (Status::Hidden | Status::Gone, _) => {}
                    (_, Seat::Either) if alike => broad.set_both(slot, a.mark(storage, member)),
                    (_, Seat::Either) => {
                        broad.set(slot, a.mark(storage, member), b.mark(storage, member))
                    }
                    (_, Seat::First) => broad.set(slot, a.mark(storage, member), None),
                    (_, Seat::Second) => broad.set(slot, None, b.mark(storage, member)),
                }
            }
        }
        self.broad.build();
    }

    fn candidates(&self, found: &mut Candidates<'_>) -> ControlFlow<()> {
        self.broad.candidates(found)
    }

    fn meet(&self, pairs: &[[Slot; 2]], verdicts: &mut [bool]) {
        for (pair, verdict) in pairs.iter().zip(verdicts) {
            *verdict = self.broad.meet(*pair);
        }
    }

    unsafe fn veto(
        &self,
        storage: &Storage,
        members: &Members,
        pairs: &[[Slot; 2]],
        verdicts: &mut [bool],
    ) {
        // A short loop has many cache misses in flight at once. The long one below then has few.
        for slot in pairs.as_flattened() {
            core::hint::black_box(storage.entities.locate(members[*slot].entity));
        }
        for (&[a, b], verdict) in pairs.iter().zip(verdicts).filter(|(_, it)| **it) {
            // SAFETY: the caller's promise.
            let lent = unsafe {
                (
                    self.a.lend(storage, &members[a]),
                    self.b.lend(storage, &members[b]),
                )
            };
            let (Some(a), Some(b)) = lent else {
                *verdict = false;
                continue;
            };
            let same_key = size_of::<K>() == 0 || (self.a.key)(a()) == (self.b.key)(b());
            *verdict = same_key && (self.when)(a(), b());
        }
    }

    unsafe fn init(&self, storage: &Storage, a: &Member, b: &Member, target: *mut u8) -> bool {
        // SAFETY: the caller's promise, which includes room for a `T` at `target`.
        unsafe {
            let (Some(a), Some(b)) = (self.a.lend(storage, a), self.b.lend(storage, b)) else {
                return false;
            };
            target.cast::<T>().write((self.init)(a(), b()));
        }
        true
    }

    fn duplicate(&self) -> Box<dyn Judge> {
        Box::new(Self {
            init: self.init,
            when: self.when,
            a: Half::new(self.a.key, self.a.bounds),
            b: Half::new(self.b.key, self.b.bounds),
            broad: self.broad.clone(),
        })
    }
}

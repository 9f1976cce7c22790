//! `Pairs`, for systems and for the host.

use core::any::Any;
use core::fmt;
use core::marker::PhantomData;
use std::sync::Arc;

use super::declare::{PairState, TupleTarget};
use super::listing::{Listing, PairRef, View};
use super::registry::StoreId;
use super::tasks::Tasks;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::system::Access;
use crate::parallel::batches::{Batches, share};
use crate::parallel::threads::Threads;
use crate::plan::hidden::assert_access;
use crate::query::data::{Borrows, QueryData};
use crate::query::erased_cache::{Covariant, ErasedCache};
use crate::query::filter::SystemTicks;
use crate::query::scan::Scan;
use crate::query::state::{QueryStateOf, matches_of};
use crate::storage::Storage;
use crate::storage::cell::PlanCell;
use crate::storage::ticks::Tick;
use crate::system::diagnostics::Parameter;
use crate::system::locals::LocalsThat;
use crate::system::param::{Param, ParamError, Run, Setup, Visit, detach};
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;
use crate::world::resource::Claim;

/// What `Pairs` keeps between runs. `X` and `Y` are the query states of the two sides.
pub struct Cache<X, Y> {
    sides: (X, Y),
    listing: Listing,
    /// Used only where a side writes, and so by one `Pairs` at a time. Its world may shrink it.
    tasks: Arc<PlanCell<Tasks>>,
}

/// The cache that a system keeps, or one that was made for a call of the host.
enum HeldCache<'w> {
    Borrowed(ErasedCache<'w>),
    Owned(Box<dyn Any + Send + Sync>),
}

impl HeldCache<'_> {
    #[inline(always)]
    fn erased(&self) -> ErasedCache<'_> {
        match self {
            Self::Borrowed(cache) => *cache,
            Self::Owned(cache) => ErasedCache(&**cache),
        }
    }
}

type CacheOf<A, B> = Cache<QueryStateOf<A, ()>, QueryStateOf<B, ()>>;

/// The pairs of a tuple or the links of a relation, with the query terms `A` and `B` for the entity on
/// each side. A link's source is on the first side.
///
/// `T` is `&Tuple` or `&mut Tuple`, or such a borrow of a contract that tuples implement. A side takes
/// any terms, or `()`, and there a bare contract yields the member itself. Pairs whose entities do not
/// match the terms are passed over, and so are those with a disabled entity, unless that side names
/// [`Disabled`](crate::Disabled).
///
/// Pairs come oldest first, with ties by entity and then by implementer. One entity may be in many, so
/// they are lent to a closure one by one, and this is no iterator.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Heat(f32);
///
/// #[tuple(Heat, Heat, unordered)]
/// #[derive(Default)]
/// struct Flow { total: f32 }
///
/// #[system]
/// fn conduct(mut pairs: Pairs<&mut Flow, &mut Heat, &mut Heat>) {
///     pairs.for_each(|flow, a, b| {
///         let moved = (a.0 - b.0) / 4.0;
///         (a.0, b.0) = (a.0 - moved, b.0 + moved);
///         flow.total += moved;
///     });
/// }
///
/// let mut world = World::new();
/// let (hot, cold) = (world.spawn(Heat(8.0)), world.spawn(Heat(0.0)));
/// world.run_system::<conduct>(())?;
///
/// let mut pairs = world.pairs::<&Flow, (), &Heat>()?;
/// let (flow, (), heat) = pairs.get(hot, cold).unwrap();
/// assert_eq!((flow.total, heat.0), (2.0, 2.0));
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias = "contacts")]
pub struct Pairs<'w, T, A, B> {
    /// Invariant: for `'w` this `Pairs` holds the borrows of `T`, and those of `A` and `B` on every row
    /// that matches. Neither side aliases itself. The cache is a `CacheOf<A, B>`, and is current for the
    /// world.
    storage: &'w Storage,
    cache: HeldCache<'w>,
    now: Tick,
    terms: Covariant<(T, A, B)>,
}

/// The list of pairs and a scan for each side, which together turn a pair into items.
struct PairFetch<'a, A: QueryData, B: QueryData> {
    list: View<'a>,
    a: Scan<'a, 'a, A, ()>,
    b: Scan<'a, 'a, B, ()>,
}

impl<'a, A: QueryData, B: QueryData> PairFetch<'a, A, B> {
    #[inline(always)]
    fn matches(&self, PairRef { members, sides, .. }: PairRef<'_>) -> bool {
        members[0].locate(self.a, sides[0]).is_some()
            && members[1].locate(self.b, sides[1]).is_some()
    }

    /// Whether there is a pair at `index`, and it matches.
    #[inline(always)]
    fn matches_at(&self, index: usize) -> bool {
        self.list.get(index).is_some_and(|pair| self.matches(pair))
    }

    /// # Safety
    /// `pair` is from a list for `T`. For `'i`, nothing else uses what its items write, or writes what
    /// they read.
    #[inline(always)]
    unsafe fn items<'i, T: PairState>(
        &self,
        pair: PairRef<'_>,
    ) -> Option<(T::Item<'i>, A::Item<'i>, B::Item<'i>)>
    where
        'a: 'i,
    {
        let (a, a_row) = pair.members[0].locate(self.a, pair.sides[0])?;
        let (b, b_row) = pair.members[1].locate(self.b, pair.sides[1])?;
        let now = self.a.ticks().now;
        // SAFETY: the caller guarantees that the state is a `T` and that the borrows are free for `'i`.
        // `locate` found that both rows match. They are of different entities, so the sides do not
        // alias.
        Some(unsafe {
            (
                T::item(pair.state, pair.cast),
                A::item(a, a_row, now),
                B::item(b, b_row, now),
            )
        })
    }
}

impl<T: PairState, A: QueryData, B: QueryData> Pairs<'_, T, A, B> {
    #[inline(always)]
    fn cache(&self) -> &CacheOf<A, B> {
        // SAFETY: both constructors of `Pairs` store a `CacheOf<A, B>`.
        unsafe { self.cache.erased().get() }
    }

    #[inline(always)]
    fn fetch(&self) -> PairFetch<'_, A, B> {
        let (cache, storage, ticks) = (self.cache(), self.storage, SystemTicks::at(self.now));
        // SAFETY: the cache was refreshed for this world when `self` was made. `self` borrows the tuple,
        // so no store has been rechecked since.
        unsafe {
            PairFetch {
                list: cache.listing.view(),
                a: Scan::new(storage, &cache.sides.0, ticks),
                b: Scan::new(storage, &cache.sides.1, ticks),
            }
        }
    }

    /// Calls `visit` with the state and the two sides of each pair, oldest first.
    #[inline]
    pub fn for_each(
        &mut self,
        mut visit: impl for<'i> FnMut(T::Item<'i>, A::Item<'i>, B::Item<'i>),
    ) {
        let fetch = self.fetch();
        for index in 0..fetch.list.len() {
            let Some(pair) = fetch.list.get(index) else {
                continue;
            };
            // SAFETY: the list is for `T`, and `self` holds the borrows. The items end with the call of
            // `visit`, so those of two pairs never overlap.
            if let Some((state, a, b)) = unsafe { fetch.items::<T>(pair) } {
                visit(state, a, b);
            }
        }
    }

    /// Gives the result of [`for_each`](Self::for_each), on the threads of the current rayon pool.
    ///
    /// Pairs keep their order on each entity that a side writes, and otherwise overlap. So separate
    /// piles run at once, and a ground that all only read holds nothing up. Working that out takes a
    /// few passes over the pairs, which a system repeats only when pairs have come or gone.
    ///
    /// It stays on this thread under [`Executor::Serial`](crate::Executor::Serial), and where `Auto`
    /// has measured that to be faster.
    pub fn par_for_each(
        &mut self,
        visit: impl for<'i> Fn(T::Item<'i>, A::Item<'i>, B::Item<'i>) + Sync,
    ) {
        let (fetch, threads) = (self.fetch(), Threads::available());
        let (list, len) = (fetch.list, fetch.list.len());
        if threads == 1 || len < 2 {
            return self.for_each(visit);
        }
        let visit_pair = |index| {
            let Some(pair) = list.get(index) else { return };
            // SAFETY: the list is for `T`, `self` holds the borrows, and the items end with the call.
            // Each pair is visited once, and never at the same time as one that shares a written entity.
            if let Some((state, a, b)) = unsafe { fetch.items::<T>(pair) } {
                visit(state, a, b);
            }
        };
        let written = [A::Borrows::WRITES, B::Borrows::WRITES];
        if written == [false; 2] {
            let batches = Batches::new([len].into_iter());
            let batch = |batch| {
                batches
                    .parts(batch)
                    .flat_map(|(_, pairs)| pairs)
                    .for_each(&visit_pair)
            };
            return share(batches.count(), &batch);
        }
        // SAFETY: a side writes, so no other `Pairs` has this cache, and `&mut self` bars other calls.
        let tasks = unsafe { self.cache().tasks.write() };
        let entities = |index| Some(list.get(index)?.members.map(|member| member.entity));
        tasks.plan((list.revision(), len), threads, written, &entities);
        tasks.run(visit_pair);
    }

    /// The number of pairs that [`for_each`](Self::for_each) would visit. It takes time in proportion to
    /// the number of pairs.
    pub fn count(&self) -> usize {
        let fetch = self.fetch();
        let matches = |index: &usize| fetch.matches_at(*index);
        (0..fetch.list.len()).filter(matches).count()
    }

    /// Whether [`for_each`](Self::for_each) would visit no pair.
    pub fn is_empty(&self) -> bool {
        let fetch = self.fetch();
        !(0..fetch.list.len()).any(|index| fetch.matches_at(index))
    }

    /// The first pair of these two entities, with the terms `A` of `a` and `B` of `b`.
    ///
    /// An `unordered` or `symmetric` one is found in either order. For a tuple, the time grows with the
    /// logarithm of the number of pairs.
    pub fn get(&mut self, a: Entity, b: Entity) -> Option<(T::Item<'_>, A::Item<'_>, B::Item<'_>)> {
        let fetch = self.fetch();
        let pair = fetch.list.find([a, b], |pair| fetch.matches(pair))?;
        // SAFETY: the list is for `T`, and `self` holds the borrows. The items borrow `self` mutably, so
        // no others exist meanwhile.
        unsafe { fetch.items::<T>(pair) }
    }

    fn new_cache(world: &mut World, claim: Option<&Claim>) -> CacheOf<A, B> {
        if let Some(rules) = T::Target::RULES {
            StoreId::of(world, rules, claim);
        }
        Cache {
            sides: (matches_of::<A, ()>(), matches_of::<B, ()>()),
            listing: Listing::new(T::Target::DATA.ty.id),
            tasks: world.shrinkable(Tasks::default()),
        }
    }

    /// # Safety
    /// The cache is for `world`, and nothing rechecks its tuples meanwhile.
    unsafe fn refresh(cache: &mut CacheOf<A, B>, world: UnsafeWorldCell<'_>) {
        cache.sides.0.refresh(world.storage());
        cache.sides.1.refresh(world.storage());
        // SAFETY: the caller guarantees that nothing rechecks the listed tuples.
        unsafe { cache.listing.refresh(world) }
    }
}

impl<T: PairState, A: QueryData, B: QueryData> fmt::Debug for Pairs<'_, T, A, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pairs")
            .field("count", &self.count())
            .finish()
    }
}

impl<T: PairState, A: QueryData, B: QueryData> Parameter<Pairs<'_, T, A, B>> for () {}
impl<Can, T: PairState, A: QueryData, B: QueryData> LocalsThat<Can> for Pairs<'_, T, A, B> {}

// SAFETY: `ACCESS` states what the items borrow, and the planner has checked it.
unsafe impl<T: PairState, A: QueryData, B: QueryData> Param for Pairs<'_, T, A, B> {
    const ACCESS: Access = Access::Pairs {
        tuple: T::Target::DATA,
        mode: T::MODE,
        sides: [&A::TERM, &B::TERM],
    };
    type Terms = ();
    type State = CacheOf<A, B>;
    type Lease = (&'static Storage, &'static CacheOf<A, B>, Tick);
    type Item<'a> = Pairs<'a, T, A, B>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        setup.meta.tuples.push(T::Target::DATA.ty.id);
        Self::new_cache(setup.world, setup.claim)
    }

    unsafe fn lease(cache: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: `run` is for the cache's world and grants `ACCESS`, which conflicts with a recheck of
        // these tuples. The lease ends before the cache is next used.
        unsafe {
            let world = run.world();
            Self::refresh(cache, world);
            Ok((world.storage(), detach(cache), run.now()))
        }
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (storage, cache, now): Self::Lease,
        _: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        Pairs {
            storage,
            cache: HeldCache::Borrowed(ErasedCache(cache)),
            now,
            terms: PhantomData,
        }
    }
}

impl World {
    /// The [`Pairs`] of a tuple or a relation, as in `world.pairs::<&Contact, Entity, Entity>()`.
    ///
    /// It first pairs the new members and drops the pairs of those that went, as a solver does. It does
    /// not [`recheck`](crate::recheck()). Terms that alias fail at `cargo build`.
    ///
    /// # Errors
    /// Fails if the tuple would pass its `max_pairs`. The pairs that it has stay.
    pub fn pairs<T: PairState, A: QueryData, B: QueryData>(
        &mut self,
    ) -> Result<Pairs<'_, T, A, B>, Error> {
        const { assert_access(&Pairs::<T, A, B>::ACCESS) };
        let mut cache = Pairs::<T, A, B>::new_cache(self, None);
        // Advancing the tick makes the new pairs younger than the existing pairs of other tuples.
        self.storage.take_ticks(0);
        // SAFETY: `&mut self` bars other borrows of the stores and components, and the cache was just
        // made for this world.
        unsafe {
            let world = self.as_cell();
            for store in cache.listing.stores(world) {
                store.id.write(world).catch_up(world.storage())?;
            }
            Pairs::<T, A, B>::refresh(&mut cache, world);
        }
        Ok(Pairs {
            storage: &self.storage,
            cache: HeldCache::Owned(Box::new(cache)),
            now: self.storage.now(),
            terms: PhantomData,
        })
    }
}

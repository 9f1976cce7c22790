//! The job `recheck`.

use core::marker::PhantomData;

use crate::error::Error;
use crate::macros::system;
use crate::meta::system::Access;
use crate::meta::term::Change;
use crate::pairs::declare::Tuple;
use crate::pairs::registry::StoreId;
use crate::storage::ticks::Tick;
use crate::storage::watch::Watch;
use crate::system::param::{Param, ParamError, Run, Setup, Visit};
use crate::world::cell::UnsafeWorldCell;

/// The job that applies `when`, `key` and `bounds` of the tuple `T` again to the members that changed.
///
/// Pairs that still hold keep their state. It reads the members and writes the tuple. List it in a
/// schedule as `recheck::<T>`, or run it with `world.run_system::<recheck<T>>(())`.
///
/// # Errors
/// Fails, and adds no pair, if the tuple would pass its `max_pairs`.
#[system(name = "ecs::recheck")]
pub fn recheck<T: Tuple>(tuple: Recheck<'_, T>) -> Result<(), Error> {
    // SAFETY: `Recheck` has sole use of the store, which belongs to this world. It also holds a read of
    // the parts of the sides, so nothing writes them.
    unsafe {
        let store = tuple.store.write(tuple.world);
        let (matcher, edges) = store.as_tuple().expect("the planner refuses a relation");
        let outcome = matcher.recheck(edges, tuple.world.storage(), tuple.now);
        store.once_a_run(outcome)
    }
}

/// The parameter of [`recheck()`].
///
/// Invariant: for `'w`, it may write the store of `T` and read the parts of its sides.
pub struct Recheck<'w, T> {
    world: UnsafeWorldCell<'w>,
    store: StoreId,
    now: Tick,
    tuple: PhantomData<fn() -> T>,
}

// SAFETY: `Access::Recheck` states the write of the store and the reads of the parts of its sides.
unsafe impl<T: Tuple> Param for Recheck<'_, T> {
    const ACCESS: Access = Access::Recheck(T::DATA);
    type Terms = ();
    type State = StoreId;
    type Lease = (UnsafeWorldCell<'static>, StoreId, Tick);
    type Item<'a> = Recheck<'a, T>;

    fn init(setup: &mut Setup<'_>) -> StoreId {
        if T::RULES.reads_members() {
            for part in T::RULES.declared().sides.into_iter().flatten() {
                setup
                    .world
                    .storage
                    .watch(Watch::Of(part.ty.id, Change::Changed));
            }
        }
        setup.meta.tuples.push(T::DATA.ty.id);
        StoreId::of(setup.world, T::RULES, setup.claim)
    }

    unsafe fn lease(store: &mut StoreId, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the caller guarantees that `run` grants `ACCESS`, and that the lease ends with the
        // run.
        Ok(unsafe { (run.world(), *store, run.context().now) })
    }

    unsafe fn item<'a>(
        (world, store, now): Self::Lease,
        _: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        Recheck {
            world,
            store,
            now,
            tuple: PhantomData,
        }
    }
}

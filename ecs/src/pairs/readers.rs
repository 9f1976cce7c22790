//! `Began` and `Ended`.

use core::marker::PhantomData;
use std::sync::Arc;

use super::declare::Tuple;
use super::edges::{Pair, PairEventKind};
use super::registry::StoreId;
use crate::meta::system::Access;
use crate::system::locals::LocalsThat;
use crate::system::param::events::reader_methods;
use crate::system::param::{Param, ParamError, Run, Setup, Visit, detach};
use crate::world::cursor::Cursor;
use crate::world::log::Log;

macro_rules! reader {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// As with events, a system that is disabled, or under a false `when`, misses what happens
        /// meanwhile.
        pub struct $name<'w, T> {
            log: &'w Log<Pair>,
            cursor: &'w Cursor,
            tuple: PhantomData<fn() -> T>,
        }

        reader_methods!($name<T: Tuple> reads "pairs": Pair);

        impl<Can, T: Tuple> LocalsThat<Can> for $name<'_, T> {}

        // SAFETY: `ACCESS` states the read of the store.
        unsafe impl<T: Tuple> Param for $name<'_, T> {
            const ACCESS: Access = Access::PairReader(T::DATA);
            type Terms = ();
            type State = (StoreId, Arc<Cursor>);
            type Lease = (&'static Log<Pair>, &'static Cursor);
            type Item<'a> = $name<'a, T>;

            fn init(setup: &mut Setup<'_>) -> Self::State {
                let id = StoreId::of(setup.world, T::RULES, setup.claim);
                let edges = &mut id.get_mut(&mut setup.world.observers).edges;
                let cursor = edges.subscribe(PairEventKind::$name, setup.system);
                setup.meta.cursors.push(cursor.clone());
                setup.meta.tuples.push(T::DATA.ty.id);
                (id, cursor)
            }

            #[inline]
            unsafe fn lease((id, cursor): &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: `run` is for the store's world and grants `ACCESS`, which conflicts with a
                // recheck of `T`. The lease ends before the state that owns the cursor is next used.
                Ok(unsafe { (id.read(run.world()).edges.log(PairEventKind::$name), detach(&**cursor)) })
            }

            #[inline(always)]
            unsafe fn item<'a>((log, cursor): Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
                $name { log, cursor, tuple: PhantomData }
            }
        }
    };
}

reader! {
    /// A parameter that reports each new pair of the tuple or relation `T` once, however seldom its system
    /// runs.
    Began
}

reader! {
    /// A parameter that reports each dropped pair of the tuple or relation `T` once, however seldom its
    /// system runs.
    Ended
}

//! The queries of the host.

use super::api::Query;
use super::data::{QueryData, ReadOnlyQueryData};
use super::filter::{QueryFilter, SystemTicks};
use super::scan::Scan;
use super::state::{matches_of, terms_of};
use crate::meta::system::Access;
use crate::meta::term::{Selection, Term};
use crate::plan::hidden::assert_access;
use crate::world::World;

/// The filter `$F` itself. Written this way, a mistake in the terms `$D` gives one error.
#[cfg(not(doc))]
macro_rules! checked {
    ($D:ident, $F:ty) => { super::refused::Once<$D::Borrows, $F> };
}

/// The filter `$F`, written plainly for rustdoc.
#[cfg(doc)]
macro_rules! checked {
    ($D:ident, $F:ty) => {
        $F
    };
}

impl World {
    /// The entities that have the terms `D`, which only read.
    ///
    /// The world remembers which tables match, so there is no need to keep the query.
    pub fn query<D: ReadOnlyQueryData>(&self) -> Query<'_, D, checked!(D, ())> {
        const { assert_query::<D, ()>() };
        // SAFETY: `D` only reads, and nothing writes beside a `&World`.
        unsafe { self.query_unchecked() }
    }

    /// The entities that have the terms `D`. Terms that alias fail at `cargo build`.
    pub fn query_mut<D: QueryData>(&mut self) -> Query<'_, D, checked!(D, ())> {
        const { assert_query::<D, ()>() };
        // SAFETY: `&mut self` bars other borrows.
        unsafe { self.query_unchecked() }
    }

    /// Like [`query`](Self::query), with a filter. Change filters belong to systems, and fail here at
    /// `cargo build`.
    pub fn query_filtered<D: ReadOnlyQueryData, F: QueryFilter>(
        &self,
    ) -> Query<'_, D, checked!(D, F)> {
        const { assert_query::<D, F>() };
        // SAFETY: `D` only reads, and nothing writes beside a `&World`.
        unsafe { self.query_unchecked() }
    }

    /// Like [`query_mut`](Self::query_mut), with a filter. Change filters belong to systems, and fail
    /// here at `cargo build`.
    pub fn query_filtered_mut<D: QueryData, F: QueryFilter>(
        &mut self,
    ) -> Query<'_, D, checked!(D, F)> {
        const { assert_query::<D, F>() };
        // SAFETY: `&mut self` bars other borrows.
        unsafe { self.query_unchecked() }
    }

    /// # Safety
    /// The query has passed [`assert_query`], and the borrows of `D` are free while the result lives.
    #[inline]
    unsafe fn query_unchecked<D: QueryData, F: QueryFilter>(&self) -> Query<'_, D, F> {
        let (storage, ticks) = (&self.storage, SystemTicks::at(self.storage.now()));
        // SAFETY: only a change to the storage makes matches stale, and queries with the same terms and the
        // same type of state fetch alike. The caller holds the borrows of `D`, and `assert_query` has
        // refused aliasing and bare contracts.
        unsafe {
            let matches = self.queries.get(
                terms_of::<D, F>(),
                matches_of::<D, F>,
                |matches| matches.is_fresh(storage),
                |matches| matches.refresh(storage),
            );
            Query::from_scan(self.as_shared_cell(), Scan::new(storage, matches, ticks))
        }
    }
}

/// Fails the build unless the host may ask for this query. Each public function calls it itself,
/// because rustc shows only the line that calls the function whose constant failed.
#[track_caller]
const fn assert_query<D: QueryData, F: QueryFilter>() {
    assert_access(
        const {
            &Access::Query(Selection {
                terms: &D::TERM,
                filter: &F::TERM,
            })
        },
    );
    assert!(
        !asks_for_change(&F::TERM),
        "[ECS13] `Added` and `Changed` mean \"since this system last ran\", so a query of the world cannot have \
                 them. Write a system, and call `world.run_system`."
    );
}

const fn asks_for_change(filter: &Term) -> bool {
    match *filter {
        Term::Changed(..) | Term::Reactive => true,
        Term::All(mut rest) | Term::Any(mut rest) => {
            while let [first, tail @ ..] = rest {
                if asks_for_change(first) {
                    return true;
                }
                rest = tail;
            }
            false
        }
        _ => false,
    }
}

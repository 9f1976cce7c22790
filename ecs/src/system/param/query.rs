//! The parameters that query: terms, `Query` and `Single`.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::{Param, ParamError, Run, Setup, Visit, detach};
use crate::error::Error;
use crate::meta::system::Access;
use crate::meta::term::Selection;
use crate::query::api::Query;
use crate::query::data::QueryData;
use crate::query::erased_cache::Covariant;
use crate::query::filter::QueryFilter;
use crate::query::scan::Scan;
use crate::query::state::{QueryStateOf, matches_of};
use crate::storage::fetch::Row;
use crate::storage::ticks::Tick;
use crate::world::cell::UnsafeWorldCell;

/// Makes the state of a system's query, and has the world record the changes that `F` asks about.
pub(crate) fn init_matches<D: QueryData, F: QueryFilter>(
    setup: &mut Setup<'_>,
) -> QueryStateOf<D, F> {
    setup.meta.watch(setup.world, &F::TERM, setup.claim);
    matches_of::<D, F>()
}

/// # Safety
/// `matches` is current for the world of `run`, which is running. The result ends as a lease does.
#[inline(always)]
pub(crate) unsafe fn scan_of<D: QueryData, F: QueryFilter>(
    matches: &QueryStateOf<D, F>,
    run: &Run,
) -> Scan<'static, 'static, D, F> {
    // SAFETY: the function is running, the matches are current, and the caller ends the borrows.
    unsafe {
        let ticks = detach(run).meta.ticks(run.now(), matches.policy());
        Scan::new(run.world().storage(), detach(matches), ticks)
    }
}

// SAFETY: `TERM` states what the item borrows.
#[diagnostic::do_not_recommend]
unsafe impl<D: QueryData> Param for D {
    const ACCESS: Access = Access::Row(&D::TERM);
    type Terms = D;
    type State = ();
    type Lease = ();
    type Item<'a> = D::Arg<'a>;

    #[inline(always)]
    fn init(_: &mut Setup<'_>) {}

    #[inline(always)]
    unsafe fn lease((): &mut (), _: &Run) -> Result<(), ParamError> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn item<'a>((): (), visit: Option<Visit<'a, '_, D>>) -> Self::Item<'a> {
        let Some(Visit {
            fetch: Some(fetch),
            row: Some(row),
            now,
            ..
        }) = visit
        else {
            unreachable!("a term makes its function per-entity")
        };
        // SAFETY: a visit is of a matching row with its current fetch. The run grants the borrows of
        // `D`, and no other item is for this row.
        D::arg(unsafe { D::item(fetch, row, now) })
    }
}

// SAFETY: the selection states what the query borrows, and the planner has checked it.
unsafe impl<D: QueryData, F: QueryFilter> Param for Query<'_, D, F> {
    const ACCESS: Access = Access::Query(Selection {
        terms: &D::TERM,
        filter: &F::TERM,
    });
    type Terms = ();
    type State = QueryStateOf<D, F>;
    type Lease = (UnsafeWorldCell<'static>, Scan<'static, 'static, D, F>);
    type Item<'a> = Query<'a, D, F>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        init_matches::<D, F>(setup)
    }

    #[inline]
    unsafe fn lease(matches: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the run is in progress and is for the world of `matches`, which are refreshed first.
        // The caller ends the lease with the run.
        unsafe {
            matches.refresh(run.world().storage());
            Ok((run.world(), scan_of(matches, run)))
        }
    }

    #[inline(always)]
    unsafe fn item<'a>((world, scan): Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        // SAFETY: the run grants the borrows of `D` for `'a`, the planner has refused aliasing and bare
        // contracts, and `lease` made the scan from this world.
        unsafe { Query::from_scan(world, scan) }
    }
}

/// A parameter for the one entity that matches a query. It derefs to the terms.
///
/// With no match the system is skipped. Several are a failure. Leave out `I`, which is what `D` yields.
// As a field's type, that projection would make the struct invariant, and no alias with one lifetime
// would fit it.
#[doc(alias("singleton"))]
pub struct Single<'w, D, F = (), I = <D as QueryData>::Item<'w>>(I, Covariant<(&'w (), D, F)>);

impl<D, F, I> Single<'_, D, F, I> {
    /// The terms, to take a tuple apart.
    pub fn into_inner(self) -> I {
        self.0
    }
}

impl<D, F, I> Deref for Single<'_, D, F, I> {
    type Target = I;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<D, F, I> DerefMut for Single<'_, D, F, I> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<D, F, I: fmt::Debug> fmt::Debug for Single<'_, D, F, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

// SAFETY: `ACCESS` is that of the whole query, and the item borrows one of its rows.
unsafe impl<D: QueryData, F: QueryFilter> Param for Single<'_, D, F> {
    const ACCESS: Access = Query::<D, F>::ACCESS;
    type Terms = ();
    type State = QueryStateOf<D, F>;
    type Lease = (D::Fetch, Row<'static>, Tick);
    type Item<'a> = Single<'a, D, F>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        init_matches::<D, F>(setup)
    }

    unsafe fn lease(matches: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the state and the access are those of `Query<D, F>`. The query ends in this call, and
        // only finds the row.
        let query = unsafe { Query::<D, F>::item(Query::<D, F>::lease(matches, run)?, None) };
        match query.only() {
            Ok((fetch, row)) => Ok((fetch, row, query.scan().ticks().now)),
            Err(Error::NotSingle { count: 0, .. }) => Err(ParamError::Skip),
            Err(error) => Err(error.into()),
        }
    }

    unsafe fn check(matches: &mut Self::State, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the lease only finds the row, which takes the world's structure and the ticks that
        // the caller's run grants. No item is made of it.
        unsafe { Self::lease(matches, run) }.map(drop)
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (fetch, row, now): Self::Lease,
        _: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        // SAFETY: `lease` found a matching row, the run grants its borrows for `'a`, and no other item
        // that writes is in use.
        Single(unsafe { D::item(&fetch, row, now) }, PhantomData)
    }
}

// SAFETY: `ACCESS` is that of the whole query, and the item borrows at most one of its rows.
unsafe impl<'w, D: QueryData, F: QueryFilter> Param for Option<Single<'w, D, F>> {
    const ACCESS: Access = Query::<D, F>::ACCESS;
    type Terms = ();
    type State = QueryStateOf<D, F>;
    type Lease = Option<<Single<'w, D, F> as Param>::Lease>;
    type Item<'a> = Option<Single<'a, D, F>>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        init_matches::<D, F>(setup)
    }

    unsafe fn lease(matches: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the state and the access are those of `Single`, so the caller's run suits its lease.
        match unsafe { Single::<D, F>::lease(matches, run) } {
            Err(ParamError::Skip) => Ok(None),
            lease => lease.map(Some),
        }
    }

    unsafe fn check(matches: &mut Self::State, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the lease only finds the row, which takes the world's structure and the ticks that
        // the caller's run grants. No item is made of it.
        unsafe { Self::lease(matches, run) }.map(drop)
    }

    #[inline(always)]
    unsafe fn item<'a>(lease: Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        // SAFETY: the lease is one of `Single`, and the caller keeps the same contract for it.
        lease.map(|lease| unsafe { Single::<D, F>::item(lease, None) })
    }
}

//! The code that is generated for each function: its whole call, or its loop over rows.

use core::any::Any;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::param::query::{init_matches, scan_of};
use super::param::{Param, ParamError, Run, Setup, Visit};
use crate::error::{BoxError, SystemError};
use crate::meta::access::Access;
use crate::meta::entity::Entity;
use crate::parallel::simd::call_vectorised;
use crate::query::data::QueryData;
use crate::query::filter::QueryFilter;
use crate::query::scan::{Intent, RowRange, Scan};
use crate::query::state::{QueryStateOf, TableList};
use crate::storage::cell::PlanCell;

/// A user's function, as a type.
pub trait Body<P: Params>: 'static {
    /// Whether the function can return an error.
    const FALLIBLE: bool;

    /// Calls the function. The number is a condition's answer, and 0 for a system.
    fn call(items: P::Items<'_>) -> Result<u32, BoxError>;
}

/// A tuple of parameters. Its items are those of [`Param`], for all elements at once.
///
/// # Safety
/// `LIST` has the access of each element.
pub unsafe trait Params: Sized {
    const LIST: &'static [Access];
    type Terms: QueryData;
    type State: Send + Sync + 'static;
    type Lease: Copy;
    type Items<'a>;

    fn init(setup: &mut Setup<'_>) -> Self::State;

    /// # Safety
    /// The contract of [`Param::lease`] holds for each element.
    unsafe fn lease(state: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError>;

    /// # Safety
    /// The contract of [`Param::check`] holds for each element.
    unsafe fn check(state: &mut Self::State, run: &Run) -> Result<(), ParamError>;

    /// # Safety
    /// The contract of [`Param::item`] holds for each element.
    unsafe fn items<'a>(lease: Self::Lease) -> Self::Items<'a>;

    /// Calls `B` for each match in `range`.
    ///
    /// # Safety
    /// The lease is still valid, and the caller holds the borrows of `Terms` on the rows of `range`.
    /// Other threads use the lease only if all its parameters can be shared.
    unsafe fn sweep<F: QueryFilter, B: Body<Self>>(
        lease: Self::Lease,
        scan: Scan<'_, '_, Self::Terms, F>,
        range: &RowRange,
        errors: &mut Vec<SystemError>,
    );
}

macro_rules! params_tuple {
    ($($T:ident $index:tt),*) => {
        // SAFETY: `LIST` is built from the `ACCESS` of each element.
        #[allow(unused, non_snake_case, clippy::unused_unit, reason = "the empty tuple, and a lease named for its type")]
        unsafe impl<$($T: Param),*> Params for ($($T,)*) {
            const LIST: &'static [Access] = &[$($T::ACCESS),*];
            type Terms = ($($T::Terms,)*);
            type State = ($($T::State,)*);
            type Lease = ($($T::Lease,)*);
            type Items<'a> = ($($T::Item<'a>,)*);

            fn init(setup: &mut Setup<'_>) -> Self::State {
                ($($T::init(setup),)*)
            }

            #[inline(always)]
            unsafe fn lease(state: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: the caller keeps the contract of `Param::lease` for each element.
                Ok(unsafe { ($($T::lease(&mut state.$index, run)?,)*) })
            }

            unsafe fn check(state: &mut Self::State, run: &Run) -> Result<(), ParamError> {
                // SAFETY: the caller keeps the contract of `Param::check` for each element.
                unsafe { $($T::check(&mut state.$index, run)?;)* }
                Ok(())
            }

            #[inline(always)]
            unsafe fn items<'a>(lease: Self::Lease) -> Self::Items<'a> {
                // SAFETY: the caller keeps the contract of `Param::item` for each element.
                unsafe { ($($T::item(lease.$index, None),)*) }
            }

            #[inline(always)]
            unsafe fn sweep<F: QueryFilter, B: Body<Self>>(
                ($($T,)*): Self::Lease,
                scan: Scan<'_, '_, Self::Terms, F>,
                range: &RowRange,
                errors: &mut Vec<SystemError>,
            ) {
                call_vectorised!(
                    <$($T,)* F, B> [$($T: Param,)* F: QueryFilter, B: Body<($($T,)*)>]
                    ($($T: $T::Lease,)* scan: Scan<'_, '_, ($($T::Terms,)*), F>, range: &RowRange, errors: &mut Vec<SystemError>) {
                        let now = scan.ticks().now;
                        scan.sweep(range.clone(), Intent::Write, #[inline(always)] |fetch, row| {
                            // SAFETY: the leases last, each row comes once, and the items end with the call.
                            let items = unsafe { ($($T::item($T, Some(Visit { fetch: &fetch.$index, row, now })),)*) };
                            if let Err(error) = B::call(items) {
                                report(errors, Some(row.entity), error);
                            }
                        });
                    }
                )
            }
        }
    };
}
for_tuples!(params_tuple);

#[cold]
fn report(errors: &mut Vec<SystemError>, entity: Option<Entity>, error: BoxError) {
    errors.push(SystemError { entity, error });
}

/// A function with the state of its parameters, with their types erased.
///
/// A `Run` is *valid* for it if the run has been entered, is for the world that the state was made for,
/// and grants the function's accesses.
pub trait DynSystemFn: Any + Send + Sync {
    /// Runs the function on this thread, and gives a condition's answer.
    ///
    /// # Safety
    /// `run` is valid for this function.
    unsafe fn call(&mut self, run: &Run, errors: &mut Vec<SystemError>) -> Result<u32, ParamError>;

    /// Does [`Param::check`] for each parameter.
    ///
    /// # Safety
    /// `run` is for the state's world, and grants the accesses if the function has a change filter.
    unsafe fn check(&mut self, run: &Run) -> Result<(), ParamError>;

    /// Starts a run of a per-entity function, which [`sweep`](Self::sweep) then continues.
    ///
    /// # Safety
    /// The run is valid for this function, and stays so until the last sweep.
    unsafe fn begin(&mut self, _: &Run) -> Result<(), ParamError> {
        unreachable!("only a per-entity function has rows")
    }

    /// The tables that matched at the last `begin`.
    fn tables(&self) -> &TableList {
        unreachable!("only a per-entity function has rows")
    }

    /// How many calls of the function a [`sweep`](Self::sweep) of this range would make now.
    ///
    /// # Safety
    /// The same as for a `sweep` of this range.
    unsafe fn count(&self, _: &Run, _: &RowRange) -> usize {
        unreachable!("only a per-entity function has rows")
    }

    /// Calls the function for each match in the range.
    ///
    /// # Safety
    /// `begin` has succeeded with this run, which is still valid. Sweeps overlap in time only if they
    /// share no row, and all parameters other than the terms only read.
    unsafe fn sweep(&self, _: &Run, _: &RowRange, _: &mut Vec<SystemError>) {
        unreachable!("only a per-entity function has rows")
    }
}

pub(super) struct Whole<P: Params, B> {
    state: P::State,
    body: PhantomData<fn() -> B>,
}

impl<P: Params + 'static, B: Body<P>> Whole<P, B> {
    pub(super) fn make(setup: &mut Setup<'_>) -> Box<dyn DynSystemFn> {
        Box::new(Self {
            state: P::init(setup),
            body: PhantomData,
        })
    }
}

impl<P: Params + 'static, B: Body<P>> DynSystemFn for Whole<P, B> {
    unsafe fn check(&mut self, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the caller's run is for this state's world, and grants what change filters read.
        unsafe { P::check(&mut self.state, run) }
    }

    unsafe fn call(&mut self, run: &Run, errors: &mut Vec<SystemError>) -> Result<u32, ParamError> {
        // SAFETY: the caller's run is for this state's world and grants the accesses. The items are
        // made once, and end with the call.
        let items = unsafe { P::items(P::lease(&mut self.state, run)?) };
        match B::call(items) {
            Ok(answer) => Ok(answer),
            Err(error) => {
                report(errors, None, error);
                Ok(0)
            }
        }
    }
}

pub(super) struct PerEntity<P: Params, F: QueryFilter, B> {
    /// In a cell, since a `ParamSet` writes the state through its lease while a sweep has `&self`.
    state: PlanCell<P::State>,
    matches: QueryStateOf<P::Terms, F>,
    /// Valid from `begin` to the end of that run.
    lease: MaybeUninit<P::Lease>,
    body: PhantomData<fn() -> B>,
}

// SAFETY: only the lease may not be thread-safe. It is used within one run, and by several threads only
// if it is a job's and only reads.
unsafe impl<P: Params, F: QueryFilter, B> Send for PerEntity<P, F, B> {}
// SAFETY: threads share the lease only in the sweeps of a splittable job, where it only reads.
unsafe impl<P: Params, F: QueryFilter, B> Sync for PerEntity<P, F, B> {}

impl<P: Params + 'static, F: QueryFilter + 'static, B: Body<P>> PerEntity<P, F, B> {
    pub(super) fn make(setup: &mut Setup<'_>) -> Box<dyn DynSystemFn> {
        let (state, matches) = (P::init(setup), init_matches::<P::Terms, F>(setup));
        Box::new(Self {
            state: PlanCell::new(state),
            matches: matches.without_look_ups(),
            lease: MaybeUninit::uninit(),
            body: PhantomData,
        })
    }
}

impl<P: Params + 'static, F: QueryFilter + 'static, B: Body<P>> DynSystemFn for PerEntity<P, F, B> {
    unsafe fn check(&mut self, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the caller's run is for this state's world, and grants what change filters read.
        unsafe { P::check(self.state.get_mut(), run) }
    }

    unsafe fn call(&mut self, run: &Run, errors: &mut Vec<SystemError>) -> Result<u32, ParamError> {
        // SAFETY: the caller's run is valid throughout, and the only sweep follows a successful
        // `begin`.
        unsafe {
            self.begin(run)?;
            self.sweep(run, &RowRange::ALL, errors);
        }
        Ok(0)
    }

    #[inline]
    unsafe fn begin(&mut self, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the caller's run is entered, is for this state's world, and grants the accesses. The
        // lease is used only during that run.
        unsafe {
            self.matches.refresh(run.world().storage());
            self.lease.write(P::lease(self.state.get_mut(), run)?);
        }
        Ok(())
    }

    fn tables(&self) -> &TableList {
        self.matches.tables()
    }

    unsafe fn count(&self, run: &Run, range: &RowRange) -> usize {
        // SAFETY: the caller has called `begin` in this run, which refreshed the matches.
        unsafe { scan_of::<P::Terms, F>(&self.matches, run) }.count_in(range.clone())
    }

    #[inline(never)]
    unsafe fn sweep(&self, run: &Run, range: &RowRange, errors: &mut Vec<SystemError>) {
        // SAFETY: the caller has called `begin` in this run, which wrote the lease and refreshed the
        // matches. It gives these rows to no other sweep at the same time.
        unsafe {
            P::sweep::<F, B>(
                self.lease.assume_init(),
                scan_of(&self.matches, run),
                range,
                errors,
            )
        }
    }
}

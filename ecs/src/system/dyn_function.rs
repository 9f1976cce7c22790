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
    /// Whether a call can give an error.
    const FALLIBLE: bool;

    /// Calls it. The number is a condition's answer.
    fn call(items: P::Items<'_>) -> Result<u32, BoxError>;
}

/// A tuple of parameters. Each item is that of [`Param`], for all of them.
///
/// # Safety
/// `LIST` has the access of each.
pub unsafe trait Params: Sized {
    const LIST: &'static [Access];
    type Terms: QueryData;
    type State: Send + Sync + 'static;
    type Lease: Copy;
    type Items<'a>;

    fn init(setup: &mut Setup<'_>) -> Self::State;
    unsafe fn lease(state: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError>;
    unsafe fn check(state: &mut Self::State, run: &Run) -> Result<(), ParamError>;
    unsafe fn items<'a>(lease: Self::Lease) -> Self::Items<'a>;
    /// Calls `B` for each match in `range`.
    unsafe fn sweep<F: QueryFilter, B: Body<Self>>(
        lease: Self::Lease,
        scan: Scan<'_, '_, Self::Terms, F>,
        range: &RowRange,
        errors: &mut Vec<SystemError>,
    );
}

macro_rules! params_tuple {
    ($($T:ident $index:tt),*) => {
        // SAFETY: each item goes through all elements.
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
                // SAFETY: the caller's promise covers each element.
                Ok(unsafe { ($($T::lease(&mut state.$index, run)?,)*) })
            }

            unsafe fn check(state: &mut Self::State, run: &Run) -> Result<(), ParamError> {
                // SAFETY: the caller's promise covers each element.
                unsafe { $($T::check(&mut state.$index, run)?;)* }
                Ok(())
            }

            #[inline(always)]
            unsafe fn items<'a>(lease: Self::Lease) -> Self::Items<'a> {
                // SAFETY: the caller's promise covers each element.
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

/// A function with the state of its parameters. Each method needs a `run` that is for the state's
/// world and grants the function's accesses.
pub trait DynSystemFn: Any + Send + Sync {
    /// Runs it on this thread, and gives a condition's answer.
    unsafe fn call(&mut self, run: &Run, errors: &mut Vec<SystemError>) -> Result<u32, ParamError>;

    /// Does [`Param::check`] for each parameter.
    unsafe fn check(&mut self, run: &Run) -> Result<(), ParamError>;

    /// Starts a run of a per-entity function, which then goes span by span.
    unsafe fn begin(&mut self, _: &Run) -> Result<(), ParamError> {
        unreachable!("only a per-entity function has rows")
    }

    /// The tables that matched at the last `begin`.
    fn tables(&self) -> &TableList {
        unreachable!("only a per-entity function has rows")
    }

    /// How often a `sweep` of this span, in place of this call, would call the function.
    unsafe fn count(&self, _: &Run, _: &RowRange) -> usize {
        unreachable!("only a per-entity function has rows")
    }

    /// Goes on with the run that `begin` started. Spans may run at once if they share no row, and all
    /// other parameters only read.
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
        // SAFETY: the caller's promise.
        unsafe { P::check(&mut self.state, run) }
    }

    unsafe fn call(&mut self, run: &Run, errors: &mut Vec<SystemError>) -> Result<u32, ParamError> {
        // SAFETY: the caller's promise, and the items end with the call.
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
    /// A `ParamSet` writes it through the lease, while a sweep has `&self`.
    state: PlanCell<P::State>,
    matches: QueryStateOf<P::Terms, F>,
    /// Valid from `begin` to the end of that run.
    lease: MaybeUninit<P::Lease>,
    body: PhantomData<fn() -> B>,
}

// SAFETY: only the lease may not be thread-safe. It is used within one run, and by several threads only
// if it is a job's and only reads.
unsafe impl<P: Params, F: QueryFilter, B> Send for PerEntity<P, F, B> {}
// SAFETY: as above.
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
        // SAFETY: the caller's promise.
        unsafe { P::check(self.state.get_mut(), run) }
    }

    unsafe fn call(&mut self, run: &Run, errors: &mut Vec<SystemError>) -> Result<u32, ParamError> {
        // SAFETY: the caller's promise.
        unsafe {
            self.begin(run)?;
            self.sweep(run, &RowRange::ALL, errors);
        }
        Ok(0)
    }

    #[inline]
    unsafe fn begin(&mut self, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the caller's promise.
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
        // SAFETY: the caller's promise: `begin` has refreshed the matches.
        unsafe { scan_of::<P::Terms, F>(&self.matches, run) }.count_in(range.clone())
    }

    #[inline(never)]
    unsafe fn sweep(&self, run: &Run, range: &RowRange, errors: &mut Vec<SystemError>) {
        // SAFETY: the caller's promise: `begin` has written the lease and refreshed the matches.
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

//! The code that is generated for each function: its whole call, or its loop over rows.

use core::any::Any;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::mailbox::Mailbox;
use super::param::query::{init_matches, scan_of};
use super::param::{Param, ParamError, Run, Setup, Visit};
use crate::error::{BoxError, SystemError};
use crate::meta::entity::Entity;
use crate::meta::system::{Access, has_inbox};
use crate::parallel::simd::call_vectorised;
use crate::query::data::QueryData;
use crate::query::filter::QueryFilter;
use crate::query::scan::{Intent, RowRange, Scan};
use crate::query::state::{QueryStateOf, TableList};
use crate::storage::Storage;
use crate::storage::cell::PlanCell;
use crate::storage::fetch::Row;
use crate::world::name::Name;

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
    const HAS_INBOX: bool = has_inbox(Self::LIST);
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

    /// Calls `B` for each match in `part`.
    ///
    /// # Safety
    /// The lease is still valid, and the caller holds the borrows of `Terms` on the rows of `part`.
    /// Other threads use the lease only if all its parameters can be shared.
    unsafe fn sweep<F: QueryFilter, B: Body<Self>>(
        lease: Self::Lease,
        scan: Scan<'_, '_, Self::Terms, F>,
        part: &BatchPart,
        run: &Run,
        errors: &mut Vec<SystemError>,
    );
}

/// Some rows of one batch.
pub struct BatchPart {
    pub(crate) range: RowRange,
    pub(crate) batch: usize,
}

impl BatchPart {
    /// All rows, as one batch.
    pub(crate) const ALL: Self = Self {
        range: RowRange::ALL,
        batch: 0,
    };
}

/// # Safety
/// The function has an `Inbox`, and has begun a run. The result is used only in a sweep of that run.
unsafe fn mailbox(run: &Run) -> &Mailbox {
    let id = run.meta.mailbox.expect("an inbox has a mailbox");
    // SAFETY: the mailbox is written only before the first sweep and after the last.
    unsafe { &*run.meta.effects.get(&id) }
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
                part: &BatchPart,
                run: &Run,
                errors: &mut Vec<SystemError>,
            ) {
                call_vectorised!(
                    <$($T,)* F, B> [$($T: Param,)* F: QueryFilter, B: Body<($($T,)*)>]
                    ($($T: $T::Lease,)* scan: Scan<'_, '_, ($($T::Terms,)*), F>, part: &BatchPart, run: &Run, errors: &mut Vec<SystemError>) {
                        let (now, batch, mail) = (scan.ticks().now, part.batch, Cell::new(&[][..]));
                        let mut visit = visitor::<($($T::Terms,)*), _>(#[inline(always)] |fetch, row| {
                            let (mail, is_dense) = (mail.get(), <($($T::Terms,)*) as QueryData>::DENSE);
                            // SAFETY: the leases last, each row comes once, and the items end with the call.
                            let items = unsafe { ($($T::item($T, Some(Visit { fetch: Some(&fetch.$index), row: Some(row), now, batch, mail, loan: 0, is_dense })),)*) };
                            if let Err(error) = B::call(items) {
                                report(errors, Some((row.entity, row.storage)), error);
                            }
                        });
                        if <($($T,)*)>::HAS_INBOX {
                            // SAFETY: the function has an inbox, and this is a sweep.
                            unsafe { mailbox(run) }.deliver(scan, &part.range, #[inline(always)] |fetch, row, letters| {
                                mail.set(letters);
                                visit(fetch, row);
                            });
                        } else {
                            scan.sweep(part.range.clone(), Intent::Write, visit);
                        }
                    }
                )
            }
        }
    };
}
for_tuples!(params_tuple);

/// Gives a closure the signature of a sweep's visitor.
#[inline(always)]
fn visitor<'w, D: QueryData, V: FnMut(&D::Fetch, Row<'w>)>(visit: V) -> V {
    visit
}

#[cold]
fn report(errors: &mut Vec<SystemError>, visited: Option<(Entity, &Storage)>, error: BoxError) {
    errors.push(SystemError {
        entity: visited.map(|(entity, _)| entity),
        name: visited.and_then(|(entity, storage)| Name::of(storage, entity)),
        error,
    });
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

    /// Calls the function for each match in the part.
    ///
    /// # Safety
    /// `begin` has succeeded with this run, which is still valid. Sweeps overlap in time only if they
    /// share no row and no batch, the function is splittable, and its effects were split for that.
    unsafe fn sweep(&self, _: &Run, _: &BatchPart, _: &mut Vec<SystemError>) {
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
// if it is that of a splittable job.
unsafe impl<P: Params, F: QueryFilter, B> Send for PerEntity<P, F, B> {}
// SAFETY: threads share the lease only in the sweeps of a splittable job, where each item only reads or
// has a buffer of its own.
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
            self.sweep(run, &BatchPart::ALL, errors);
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
        let scan = unsafe { scan_of::<P::Terms, F>(&self.matches, run) };
        if !P::HAS_INBOX {
            return scan.count_in(range.clone());
        }
        let mut count = 0;
        // SAFETY: the function has an inbox, and the contract of a sweep holds.
        unsafe { mailbox(run) }.deliver(scan, range, |_, _, _| count += 1);
        count
    }

    #[inline(never)]
    unsafe fn sweep(&self, run: &Run, part: &BatchPart, errors: &mut Vec<SystemError>) {
        // SAFETY: the caller has called `begin` in this run, which wrote the lease and refreshed the
        // matches. It gives these rows to no other sweep at the same time.
        unsafe {
            P::sweep::<F, B>(
                self.lease.assume_init(),
                scan_of(&self.matches, run),
                part,
                run,
                errors,
            )
        }
    }
}

//! The trait of system parameters, and what they are given.

mod commands;
pub(crate) mod derived;
pub(crate) mod events;
pub(crate) mod inbox;
pub(crate) mod input;
pub(crate) mod local;
pub(crate) mod membership;
mod no_locals;
pub(crate) mod query;
pub(crate) mod random;
pub(crate) mod reduce;
mod reference;
pub(crate) mod removed;
pub(crate) mod res;
pub(crate) mod scratch;
pub(crate) mod set;
pub(crate) mod state;
mod world;

use core::mem::MaybeUninit;
use core::ptr;

use super::context::Context;
use super::mailbox::Letter;
use super::meta::SystemMeta;
use crate::error::Error;
use crate::meta::key::{Key, Type};
use crate::meta::system::{Access, Function, ListLocals};
use crate::query::data::QueryData;
use crate::storage::fetch::Row;
use crate::storage::ticks::Tick;
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;
use crate::world::resource::Claim;

/// What a parameter may use to make its state.
pub struct Setup<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) meta: &'a mut SystemMeta,
    pub(crate) system: &'static Type,
    pub(crate) function: &'static Function,
    /// What tells the function's streams from those of others. Each `Random` moves it on.
    pub(crate) stream: Key,
    /// The solver's hold on its resources, if the system belongs to a solver.
    pub(crate) claim: Option<&'a Claim>,
}

impl Setup<'_> {
    /// Tells snapshots and saves of the `Local`s that `lists` know.
    pub fn add_local_types(&mut self, lists: &[ListLocals]) {
        lists
            .iter()
            .for_each(|list| list(&mut self.meta.locals.types));
    }
}

/// All that the parameters of one function can reach while it runs.
#[repr(C)]
pub struct Run {
    /// Written when a run starts.
    context: MaybeUninit<Context>,
    pub(crate) meta: SystemMeta,
    /// The state of a stateful system.
    state: *mut u8,
    /// Whether the function has `&mut World`, and so may run other systems between two uses of a
    /// `ParamSet`.
    can_nest: bool,
}

// SAFETY: the pointers are used only during a call, for the accesses that the plan grants. A job's
// input and state are thread-safe, and an action stays on the calling thread.
unsafe impl Send for Run {}
// SAFETY: threads share a run only for a splittable function, whose parameters only read or have
// a buffer for each batch.
unsafe impl Sync for Run {}

impl Run {
    pub(super) fn new(state: *mut u8, can_nest: bool, meta: SystemMeta) -> Self {
        Self {
            context: MaybeUninit::uninit(),
            state,
            can_nest,
            meta,
        }
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, context: Context) {
        self.context.write(context);
    }

    #[inline(always)]
    pub(super) fn state(&self) -> *mut u8 {
        self.state
    }

    /// # Safety
    /// The function is running, and the result is used only until it ends.
    #[inline(always)]
    pub(crate) unsafe fn context(&self) -> &Context {
        // SAFETY: a run starts with `enter`.
        unsafe { self.context.assume_init_ref() }
    }

    /// # Safety
    /// The function is running, and the result is used only until it ends or uses a `&mut World`.
    #[inline(always)]
    pub(crate) unsafe fn world(&self) -> UnsafeWorldCell<'static> {
        // SAFETY: the function is running.
        unsafe { self.context() }.world
    }

    /// Hands the world what the function has collected.
    ///
    /// # Safety
    /// The function is running, and none of its items is in use.
    pub(super) unsafe fn flush(&self) {
        let effects = &self.meta.effects;
        // SAFETY: the context is that of this run, and the caller has ended the items.
        unsafe { effects.flush(0..effects.len(), *self.context()) }
    }

    /// The tick that the writes of a lease record, if the lease starts now.
    ///
    /// # Safety
    /// The function is running, and is not using a `&mut World`.
    #[inline(always)]
    pub(crate) unsafe fn now(&self) -> Tick {
        // SAFETY: the function is running.
        unsafe { self.context() }.write_tick(self.can_nest)
    }
}

/// Why a function is not called.
pub enum ParamError {
    /// There is nothing to do.
    Skip,
    /// A parameter cannot be had.
    Fail(Box<Error>),
}

impl From<Error> for ParamError {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Fail(Box::new(error))
    }
}

/// What an item is made for: the entity of a per-entity function, or a loan from a `ParamSet`.
pub struct Visit<'a, 'f, D: QueryData> {
    /// `None` for a field of a struct, which is never a term.
    pub(crate) fetch: Option<&'f D::Fetch>,
    /// `None` for a loan in a function that is called once.
    pub(crate) row: Option<Row<'a>>,
    pub(crate) now: Tick,
    /// The batch that the row is in.
    pub(crate) batch: usize,
    /// The entity's letters, if the function has an `Inbox`.
    pub(crate) mail: &'a [Letter],
    /// Tells apart the items that a `ParamSet` lends in one call. Outside one it is 0.
    pub(crate) loan: u64,
    /// A constant of the function: all its terms are dense, and so none is a contract.
    pub(crate) is_dense: bool,
}

impl<'a, 'f> Visit<'a, 'f, ()> {
    /// The same visit, for a field of the struct that this is for.
    #[inline(always)]
    pub fn of_field<D: QueryData>(visit: &Option<Self>) -> Option<Visit<'a, 'f, D>> {
        visit.as_ref().map(|visit| Visit {
            fetch: None,
            row: visit.row,
            now: visit.now,
            batch: visit.batch,
            mail: visit.mail,
            loan: visit.loan,
            is_dense: visit.is_dense,
        })
    }
}

/// The batch that an item is made for. A function that is called once has only the first.
#[inline(always)]
fn batch_of(visit: &Option<Visit<'_, '_, ()>>) -> usize {
    visit.as_ref().map_or(0, |visit| visit.batch)
}

/// A type that a system can take as a parameter.
///
/// # Safety
/// `ACCESS` states everything that an item can reach.
#[diagnostic::on_unimplemented(message = "[ECS13] `{Self}` is not a system parameter")]
pub unsafe trait Param {
    /// What the parameter reads and writes.
    const ACCESS: Access;
    /// The parameter's part of a per-entity function's query, or `()`.
    type Terms: QueryData;
    /// What the parameter keeps between runs. What a snapshot needs goes in the `SystemMeta` instead.
    type State: Send + Sync + 'static;
    /// The addresses that the parameter finds once in each run. Their lifetimes are `'static` in name
    /// only.
    type Lease: Copy;
    /// What the function gets.
    type Item<'a>;

    /// Makes the state, for one world.
    fn init(setup: &mut Setup<'_>) -> Self::State;

    /// # Safety
    /// `run` is for the state's world and grants `ACCESS`. The lease ends with the run, with the next
    /// use of `&mut World`, or with the next use of the state.
    unsafe fn lease(state: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError>;

    /// Whether [`lease`](Self::lease) would skip or fail. Unless the parameter has a change filter,
    /// this reads only the world's structure.
    ///
    /// # Safety
    /// `run` is for the state's world, and grants `ACCESS` if the parameter has a change filter.
    #[inline(always)]
    unsafe fn check(_: &mut Self::State, _: &Run) -> Result<(), ParamError> {
        Ok(())
    }

    /// # Safety
    /// The lease lasts for `'a`. No other item of it is in use, unless it only reads or is for another
    /// row and batch. A visit is of a row that matches. Batches overlap only after a `Split` that says so.
    unsafe fn item<'a>(
        lease: Self::Lease,
        visit: Option<Visit<'a, '_, Self::Terms>>,
    ) -> Self::Item<'a>;
}

/// Takes the lifetime off a reference, for a lease.
///
/// # Safety
/// The result is used only while `reference` could be.
#[inline(always)]
pub(crate) unsafe fn detach<T: ?Sized>(reference: &T) -> &'static T {
    // SAFETY: the pointer comes from a reference, and the caller uses the result only while that is
    // valid.
    unsafe { &*ptr::from_ref(reference) }
}

/// Implements [`Param`] for a type that makes its program fail to compile.
macro_rules! refused_param {
    ($(#[$attribute:meta])* [$($generics:tt)*] $param:ty => $item:ty, $access:ident) => {
        $(#[$attribute])*
        // SAFETY: there is no lease to make an item from.
        unsafe impl<$($generics)*> Param for $param {
            const ACCESS: Access = Access::$access;
            type Terms = ();
            type State = ();
            type Lease = core::convert::Infallible;
            type Item<'a> = $item;

            fn init(_: &mut Setup<'_>) {}

            unsafe fn lease((): &mut (), _: &Run) -> Result<Self::Lease, ParamError> {
                Err(ParamError::Skip)
            }

            unsafe fn item<'a>(lease: Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
                match lease {}
            }
        }
    };
}
pub(super) use refused_param;

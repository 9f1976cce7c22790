//! The trait of system parameters, and what they are given.

use core::ptr;

use super::input::Input;
use super::memory::Memory;
use crate::error::Error;
use crate::plan::access::Access;
use crate::plan::key::Type;
use crate::query::data::QueryData;
use crate::query::split::Threads;
use crate::storage::place::Row;
use crate::storage::stamps::Tick;
use crate::world::World;
use crate::world::queue::Queue;
use crate::world::resource::Claim;

/// What a parameter may use to make its state.
pub struct Setup<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) memory: &'a mut Memory,
    pub(crate) system: &'static Type,
    /// That of the solver, if the system belongs to one.
    pub(crate) claim: Option<&'a Claim>,
}

/// What the caller of a function supplies.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub(crate) world: *mut World,
    pub(crate) input: Input,
    pub(crate) commands: *mut Queue,
    /// The stamp of the function's writes.
    pub(crate) now: Tick,
    pub(crate) threads: Threads,
}

/// All that the parameters of one function can reach while it runs.
#[repr(C)]
pub struct Run {
    pub(crate) context: Context,
    /// The state of a stateful system.
    pub(crate) state: *mut u8,
    /// It has `&mut World`, and so may run other systems before a `ParamSet` lends it more.
    pub(super) can_nest: bool,
    pub(crate) memory: Memory,
}

// SAFETY: the pointers are used only during a call, for the accesses that the plan grants. A job's
// input and state are thread-safe, and an action stays on the calling thread.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}
// SAFETY: as above.
unsafe impl Send for Run {}
// SAFETY: as above.
unsafe impl Sync for Run {}

impl Run {
    pub(super) fn new(state: *mut u8, memory: Memory) -> Self {
        let context = Context {
            world: ptr::null_mut(),
            input: Input::NONE,
            commands: ptr::null_mut(),
            now: Tick::NEVER,
            threads: Threads::One,
        };
        Self {
            context,
            state,
            can_nest: false,
            memory,
        }
    }

    /// The stamp of the writes of a lease that starts now.
    ///
    /// # Safety
    /// As for [`world`](Self::world).
    #[inline(always)]
    pub(crate) unsafe fn now(&self) -> Tick {
        let own = self.context.now;
        if !self.can_nest {
            return own;
        }
        // SAFETY: the caller's promise.
        let storage = unsafe { &self.world().storage };
        // Systems that ran inside this one count its own tick as seen.
        if storage.has_ticked_since(own) {
            storage.now()
        } else {
            own
        }
    }

    /// # Safety
    /// The function is running, and no `&mut World` is used while the result is.
    #[inline(always)]
    pub(crate) unsafe fn world<'w>(&self) -> &'w World {
        // SAFETY: the caller's promise.
        unsafe { &*self.context.world }
    }
}

/// Why a function is not called.
pub enum Halt {
    /// There is nothing to do.
    Skip,
    /// A parameter cannot be had.
    Fail(Box<Error>),
}

impl From<Error> for Halt {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Fail(Box::new(error))
    }
}

/// The entity that a per-entity function is called for.
pub struct Visit<'a, 'f, D: QueryData> {
    pub(crate) fetch: &'f D::Fetch,
    pub(crate) row: Row<'a>,
    pub(crate) now: Tick,
}

/// See [`Param::anchor`].
#[derive(Clone, Copy)]
pub struct Anchor(pub(super) *mut u8);

/// A type that a system can take as a parameter.
///
/// # Safety
/// `ACCESS` states everything that an item can reach, and `ANCHORED` is true only if it holds.
#[diagnostic::on_unimplemented(message = "[ECS13] `{Self}` is not a system parameter")]
pub unsafe trait Param {
    /// What it touches.
    const ACCESS: Access;
    /// In a solver, its lease is only an address, which lasts while the storage's version does.
    const ANCHORED: bool = false;
    /// Its part of a per-entity function's query, or `()`.
    type Terms: QueryData;
    /// What it keeps between runs. What a snapshot needs goes in the [`Memory`] instead.
    type State: Send + Sync + 'static;
    /// What it finds once in each run. Its lifetimes are `'static` in name only.
    type Lease: Copy;
    /// What the function gets.
    type Item<'a>;

    /// Makes the state, for one world.
    fn init(setup: &mut Setup<'_>) -> Self::State;

    /// # Safety
    /// `run` is for the state's world and grants `ACCESS`. The lease ends with the run, with the next
    /// use of `&mut World`, or with the next use of the state.
    unsafe fn lease(state: &mut Self::State, run: &Run) -> Result<Self::Lease, Halt>;

    /// Whether [`lease`](Self::lease) would halt. Unless the parameter has a change filter, this reads
    /// only the world's structure.
    ///
    /// # Safety
    /// `run` is for the state's world, and grants `ACCESS` if the parameter has a change filter.
    #[inline(always)]
    unsafe fn check(_: &mut Self::State, _: &Run) -> Result<(), Halt> {
        Ok(())
    }

    /// The address that its lease comes from.
    ///
    /// # Safety
    /// It is `ANCHORED`, and the state is that of a solver of `world`.
    unsafe fn anchor(_: &Self::State, _: &World) -> Anchor {
        Anchor(ptr::null_mut())
    }

    /// Does what [`lease`](Self::lease) does.
    ///
    /// # Safety
    /// The anchor is this type's and still lasts, and the run grants `ACCESS`.
    unsafe fn lease_at(_: Anchor) -> Self::Lease {
        unreachable!("the parameter has no anchor")
    }

    /// # Safety
    /// The lease lasts for `'a`. No other item of it is in use, unless it only reads or is for another
    /// row. A visit is of a row that matches.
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
    // SAFETY: the caller's promise.
    unsafe { &*ptr::from_ref(reference) }
}

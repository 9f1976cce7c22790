//! What the caller of a function supplies.

use core::ptr;

use crate::storage::ticks::Tick;
use crate::world::cell::UnsafeWorldCell;
use crate::world::queue::Queue;

/// The address of a pointer to the argument of a run. That pointer may be wide.
#[derive(Clone, Copy)]
pub struct Input(*const ());

impl Input {
    /// The input of a section that takes no argument. No entry that fits it reads this.
    pub(super) const NONE: Self = Self(ptr::null());

    /// `pointer` is a reference or a `NonNull`.
    pub(super) fn new<P>(pointer: &P) -> Self {
        Self(ptr::from_ref(pointer).cast())
    }

    pub(super) fn as_ptr(self) -> *const () {
        self.0
    }
}

/// The world, the input and the queue of one call. It is valid only during that call.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub(crate) world: UnsafeWorldCell<'static>,
    pub(crate) input: Input,
    pub(crate) commands: *mut Queue,
    /// The tick that the function's writes record.
    pub(crate) now: Tick,
    /// The world's seed. A `Random` conflicts with nothing, so it may not read the world itself.
    pub(crate) seed: u64,
}

impl Context {
    /// The tick that a write records now. `can_nest` says whether the function has `&mut World`.
    #[inline(always)]
    pub(super) fn write_tick(&self, can_nest: bool) -> Tick {
        // Systems that ran inside this one have seen its tick already, so later writes need a newer
        // one.
        if can_nest && self.world.storage().has_ticked_since(self.now) {
            self.world.storage().now()
        } else {
            self.now
        }
    }
}

//! The parameters `Commands`, `&World` and `&mut World`.

use super::param::{Halt, Param, Run, Setup, Visit};
use crate::plan::access::{Access, Mode};
use crate::world::World;
use crate::world::commands::Commands;
use crate::world::queue::Queue;

// SAFETY: the queue is the step's own, and jobs with this access take turns at the allocator.
unsafe impl Param for Commands<'_> {
    const ACCESS: Access = Access::Commands;
    type Terms = ();
    type State = ();
    type Lease = (*mut Queue, &'static World);
    type Item<'a> = Commands<'a>;

    fn init(_: &mut Setup<'_>) {}

    #[inline(always)]
    unsafe fn lease((): &mut (), run: &Run) -> Result<Self::Lease, Halt> {
        // SAFETY: the caller's promise.
        Ok((run.context.commands, unsafe { run.world() }))
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (queue, world): Self::Lease,
        _: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        // SAFETY: the caller's promise.
        Commands::new(unsafe { &mut *queue }, &world.storage)
    }
}

macro_rules! world_param {
    ($mode:ident $(, $mut:tt)?) => {
        // SAFETY: `ACCESS` states the borrow.
        unsafe impl Param for &$($mut)? World {
            const ACCESS: Access = Access::World(Mode::$mode);
            type Terms = ();
            type State = ();
            type Lease = *mut World;
            type Item<'a> = &'a $($mut)? World;

            fn init(_: &mut Setup<'_>) {}

            #[inline(always)]
            unsafe fn lease((): &mut (), run: &Run) -> Result<*mut World, Halt> {
                Ok(run.context.world)
            }

            #[inline(always)]
            unsafe fn item<'a>(world: *mut World, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
                // SAFETY: the caller's promise.
                unsafe { &$($mut)? *world }
            }
        }
    };
}
world_param!(Read);
world_param!(Write, mut);

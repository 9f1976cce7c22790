//! The parameters `Commands`, `&World` and `&mut World`.

use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::access::{Access, Mode};
use crate::storage::Storage;
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;
use crate::world::commands::Commands;
use crate::world::queue::Queue;

// SAFETY: the queue is the step's own, and jobs with this access take turns at the allocator.
unsafe impl Param for Commands<'_> {
    const ACCESS: Access = Access::Commands;
    type Terms = ();
    type State = ();
    type Lease = (*mut Queue, &'static Storage);
    type Item<'a> = Commands<'a>;

    fn init(_: &mut Setup<'_>) {}

    #[inline(always)]
    unsafe fn lease((): &mut (), run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the function is running, and the lease ends with the run.
        Ok(unsafe { (run.context().commands, run.world().storage()) })
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (queue, storage): Self::Lease,
        _: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        // SAFETY: the queue is this function's own for `'a`, and no other item of this lease is in use.
        Commands::new(unsafe { &mut *queue }, storage)
    }
}

macro_rules! world_param {
    ($mode:ident, $borrow:ident $(, $mut:tt)?) => {
        // SAFETY: `ACCESS` states the borrow.
        unsafe impl Param for &$($mut)? World {
            const ACCESS: Access = Access::World(Mode::$mode);
            type Terms = ();
            type State = ();
            type Lease = UnsafeWorldCell<'static>;
            type Item<'a> = &'a $($mut)? World;

            fn init(_: &mut Setup<'_>) {}

            #[inline(always)]
            unsafe fn lease((): &mut (), run: &Run) -> Result<UnsafeWorldCell<'static>, ParamError> {
                // SAFETY: the function is running.
                Ok(unsafe { run.world() })
            }

            #[inline(always)]
            unsafe fn item<'a>(world: UnsafeWorldCell<'static>, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
                // SAFETY: the plan grants the whole world in this mode, for as long as the item lasts.
                unsafe { world.$borrow() }
            }
        }
    };
}
world_param!(Read, world);
world_param!(Write, world_mut, mut);

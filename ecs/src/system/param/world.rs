//! The parameters `&World` and `&mut World`.

use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::system::Access;
use crate::meta::term::Mode;
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;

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

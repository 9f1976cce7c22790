//! `Local`.

use super::reference::reference;
use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::probe::{clone_fn, default_fn};
use crate::meta::saving::{Serde, codec_of};
use crate::meta::system::{Access, Own};
use crate::meta::type_info::{TypeInfo, VTable};
use crate::system::locals::{CanClone, CanSave, LocalsThat, local_type};

reference! {
    /// A parameter for a value that its system keeps from call to call. It starts as `T::default()`.
    ///
    /// Two of one type are separate, and neither conflicts with anything. A per-entity job that takes
    /// one stays on one thread. Snapshots and saves hold the value, unless the system is `transient`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[condition]
    /// fn every_tenth(mut runs: Local<u32>) -> bool {
    ///     *runs += 1;
    ///     *runs % 10 == 0
    /// }
    /// ```
    Local<T> mut
}

// SAFETY: an item is the function's own value.
unsafe impl<T: Default + Send + Sync + 'static> Param for Local<'_, T> {
    const ACCESS: Access = Access::Own(Own::Local);
    type Terms = ();
    type State = usize;
    type Lease = *mut T;
    type Item<'a> = Local<'a, T>;

    fn init(setup: &mut Setup<'_>) -> usize {
        setup.meta.locals.add(
            &const {
                local_type::<T>(VTable {
                    default: Some(default_fn::<T>()),
                    ..VTable::NONE
                })
            },
        )
    }

    #[inline]
    unsafe fn lease(position: &mut usize, run: &Run) -> Result<*mut T, ParamError> {
        Ok(run.meta.locals.get(*position).cast())
    }

    #[inline(always)]
    unsafe fn item<'a>(value: *mut T, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        // SAFETY: `init` put a `T` there. The function is not splittable, so its items come in turn.
        Local(unsafe { &mut *value })
    }
}

impl<T: Clone + 'static> LocalsThat<CanClone> for Local<'_, T> {
    fn list(types: &mut Vec<&'static TypeInfo>) {
        types.push(
            &const {
                local_type::<T>(VTable {
                    clone: clone_fn::<T>(),
                    ..VTable::NONE
                })
            },
        );
    }
}

impl<T: Serde + 'static> LocalsThat<CanSave> for Local<'_, T> {
    fn list(types: &mut Vec<&'static TypeInfo>) {
        types.push(
            &const {
                local_type::<T>(VTable {
                    codec: codec_of::<T>(),
                    ..VTable::NONE
                })
            },
        );
    }
}

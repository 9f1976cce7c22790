//! `Local`.

use super::reference::reference;
use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::system::Cloner;
use crate::meta::system::{Access, Own};
use crate::system::locals::CloneLocals;

reference! {
    /// A parameter for a value that its system keeps from call to call. It starts as `T::default()`.
    ///
    /// Two of one type are separate, and neither conflicts with anything. A per-entity job that takes
    /// one stays on one thread. A snapshot clones the value, unless the system is `transient`.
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
        setup.meta.locals.add(T::default())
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

impl<T: Clone + Send + Sync + 'static> CloneLocals for Local<'_, T> {
    fn list(cloners: &mut Vec<Cloner>) {
        cloners.push(Cloner::of::<T>());
    }
}

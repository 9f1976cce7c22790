//! `Res` and `ResMut`.

use core::ptr::NonNull;

use super::{Param, ParamError, Run, Setup, Visit};
use crate::error::Error;
use crate::meta::system::Access;
use crate::meta::term::Mode;
use crate::meta::type_info::TypeInfo;
use crate::world::resource::{Resource, ResourceId};

/// Declares a parameter that is a reference under another name.
macro_rules! reference {
    ($(#[$doc:meta])* $name:ident<$T:ident> $($mut:tt)?) => {
        $(#[$doc])*
        pub struct $name<'w, $T: ?Sized>(&'w $($mut)? $T);

        impl<'w, $T: ?Sized> $name<'w, $T> {
            /// The plain reference.
            #[inline(always)]
            pub fn into_inner(self) -> &'w $($mut)? $T {
                self.0
            }
        }

        /// For calling a system's function by hand.
        impl<'w, $T: ?Sized> From<&'w $($mut)? $T> for $name<'w, $T> {
            fn from(reference: &'w $($mut)? $T) -> Self {
                Self(reference)
            }
        }

        impl<$T: ?Sized> core::ops::Deref for $name<'_, $T> {
            type Target = $T;

            #[inline(always)]
            fn deref(&self) -> &$T {
                self.0
            }
        }

        $(impl<T: ?Sized> core::ops::DerefMut for $name<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &$mut T {
                self.0
            }
        })?

        impl<$T: ?Sized + core::fmt::Debug> core::fmt::Debug for $name<'_, $T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
pub(in crate::system) use reference;

reference! {
    /// A parameter that reads a resource or a configuration.
    ///
    /// The solver must list it in `needs`, unless it has the option `default`. `Option<Res<R>>` needs
    /// neither.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] struct Velocity(f32);
    /// #[resource] struct Gravity(f32);
    ///
    /// #[system]
    /// fn fall(velocity: &mut Velocity, gravity: Res<Gravity>) {
    ///     velocity.0 -= gravity.0;
    /// }
    /// ```
    #[doc(alias("singleton"))]
    Res<R>
}

reference! {
    /// A parameter that writes a resource. Only an action may write a configuration.
    ///
    /// The solver must list it in `needs`, unless it has the option `default`. `Option<ResMut<R>>` needs
    /// neither.
    #[doc(alias("singleton"))]
    ResMut<R> mut
}

/// Sets up a resource that a system cannot do without.
pub(super) fn require(setup: &mut Setup<'_>, ty: &'static TypeInfo) -> ResourceId {
    let resources = &mut setup.world.resources;
    resources.supply(ty);
    match setup.claim {
        Some(claim) => resources.claim(ty.id(), claim),
        None => setup.meta.unclaimed.push(ty),
    }
    resources.id(ty.id())
}

/// # Safety
/// `id` is that of `R` in the world of `run`, which is running.
#[inline(always)]
pub(super) unsafe fn find<R>(id: ResourceId, run: &Run) -> Option<NonNull<R>> {
    // SAFETY: the function is running.
    unsafe { run.world() }.resource(id).map(NonNull::cast)
}

#[cold]
pub(super) fn missing(ty: &TypeInfo) -> ParamError {
    Error::MissingResource {
        resource: (ty.name)(),
    }
    .into()
}

macro_rules! resource_param {
    ($name:ident, $mode:ident, $lease:ty, |$pointer:ident| $to_lease:expr, $to_reference:expr) => {
        // SAFETY: `ACCESS` states the borrow.
        unsafe impl<R: Resource> Param for $name<'_, R> {
            const ACCESS: Access = Access::Resource(R::DATA, Mode::$mode);
            type Terms = ();
            type State = ResourceId;
            type Lease = $lease;
            type Item<'a> = $name<'a, R>;

            fn init(setup: &mut Setup<'_>) -> ResourceId {
                require(setup, R::VALUE)
            }

            #[inline(always)]
            unsafe fn lease(id: &mut ResourceId, run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: `init` took `id` for `R` from the world of `run`, which is running and grants
                // the borrow while the lease lasts.
                unsafe { find::<R>(*id, run).map(|$pointer| $to_lease) }
                    .ok_or_else(|| missing(R::VALUE))
            }

            #[inline(always)]
            unsafe fn item<'a>(
                $pointer: Self::Lease,
                _: Option<Visit<'a, '_, ()>>,
            ) -> Self::Item<'a> {
                $name($to_reference)
            }
        }

        // SAFETY: `ACCESS` states the borrow.
        unsafe impl<R: Resource> Param for Option<$name<'_, R>> {
            const ACCESS: Access = Access::OptionalResource(R::DATA, Mode::$mode);
            type Terms = ();
            type State = ResourceId;
            type Lease = Option<$lease>;
            type Item<'a> = Option<$name<'a, R>>;

            fn init(setup: &mut Setup<'_>) -> ResourceId {
                setup.world.resources.id(R::VALUE.id())
            }

            #[inline(always)]
            unsafe fn lease(id: &mut ResourceId, run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: `init` took `id` for `R` from the world of `run`, which is running and grants
                // the borrow while the lease lasts.
                Ok(unsafe { find::<R>(*id, run).map(|$pointer| $to_lease) })
            }

            #[inline(always)]
            unsafe fn item<'a>(lease: Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
                lease.map(|$pointer| $name($to_reference))
            }
        }
    };
}

// A lease that is a plain reference tells the optimiser that a loop's writes cannot change it.
resource_param!(
    Res,
    Read,
    &'static R,
    |resource| resource.as_ref(),
    resource
);
resource_param!(ResMut, Write, NonNull<R>, |resource| resource, {
    // SAFETY: the run grants the write for `'a`, and the caller of `item` uses no other item of this
    // lease.
    unsafe { &mut *resource.as_ptr() }
});

//! `Res` and `ResMut`.

use core::fmt;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;
use std::sync::Arc;

use super::{Param, ParamError, Run, Setup, Visit};
use crate::error::Error;
use crate::meta::system::Access;
use crate::meta::term::Mode;
use crate::meta::type_info::TypeInfo;
use crate::storage::ticks::Tick;
use crate::world::resource::{Resource, ResourceId};
use crate::world::resource_changes::{Rewritten, Writes};
use crate::world::states::StateInfo;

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
pub struct Res<'w, R: ?Sized> {
    value: &'w R,
    is_changed: bool,
}

impl<'w, R: ?Sized> Res<'w, R> {
    /// The plain reference.
    #[inline(always)]
    pub fn into_inner(self) -> &'w R {
        self.value
    }
}

/// For calling a system's function by hand. It counts as changed, as on a first run.
impl<'w, R: ?Sized> From<&'w R> for Res<'w, R> {
    fn from(value: &'w R) -> Self {
        let is_changed = true;
        Self { value, is_changed }
    }
}

/// A parameter that writes a resource. Only an action may write a configuration.
///
/// The solver must list it in `needs`, unless it has the option `default`. `Option<ResMut<R>>` needs
/// neither.
///
/// Each mutable use counts as a change, whatever it writes. Reading through it does not.
#[doc(alias("singleton"))]
pub struct ResMut<'w, R: ?Sized> {
    value: &'w mut R,
    is_changed: bool,
    /// Where a write is recorded, and with which tick. `None` if the value is no world's.
    record: Option<(&'w mut Writes, Tick)>,
}

impl<'w, R: ?Sized> ResMut<'w, R> {
    /// The plain reference. This counts as a change.
    #[inline(always)]
    pub fn into_inner(mut self) -> &'w mut R {
        record_write(&mut self);
        self.value
    }
}

/// This is no method, so that it hides none of `R`.
#[inline(always)]
fn record_write<R: ?Sized>(resource: &mut ResMut<'_, R>) {
    if let Some((writes, now)) = &mut resource.record {
        writes.record(*now);
    }
}

/// For calling a system's function by hand. It counts as changed, as on a first run.
impl<'w, R: ?Sized> From<&'w mut R> for ResMut<'w, R> {
    fn from(value: &'w mut R) -> Self {
        Self {
            value,
            is_changed: true,
            record: None,
        }
    }
}

impl<R: ?Sized> DerefMut for ResMut<'_, R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut R {
        record_write(self);
        self.value
    }
}

macro_rules! reads_resource {
    ($name:ident) => {
        impl<R: ?Sized> $name<'_, R> {
            /// Whether someone else inserted or wrote the resource since this system last ran. It holds
            /// on the first run.
            ///
            /// If `R` has a method of this name, call that as `(*resource).is_changed()`.
            #[inline(always)]
            pub fn is_changed(&self) -> bool {
                self.is_changed
            }
        }

        impl<R: ?Sized> Deref for $name<'_, R> {
            type Target = R;

            #[inline(always)]
            fn deref(&self) -> &R {
                self.value
            }
        }

        impl<R: ?Sized + fmt::Debug> fmt::Debug for $name<'_, R> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.value.fmt(f)
            }
        }
    };
}
reads_resource!(Res);
reads_resource!(ResMut);

/// Sets up a resource that a system cannot do without.
pub(super) fn require(setup: &mut Setup<'_>, ty: &'static TypeInfo) -> ResourceId {
    let id = mention(setup, ty);
    // A substate comes and goes with its parent.
    if StateInfo::of(ty).is_none_or(|state| state.within.is_none()) {
        setup.world.supply_resource(ty);
        match setup.claim {
            Some(claim) => setup.world.resources.claim(ty.id(), claim),
            None => setup.meta.unclaimed.push(ty),
        }
    }
    id
}

/// Sets up a resource that a system can do without.
fn mention(setup: &mut Setup<'_>, ty: &'static TypeInfo) -> ResourceId {
    if let Some(state) = StateInfo::of(ty) {
        setup.world.add_state(state);
    }
    setup.world.resources.id(ty.id())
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
    if ty.data.state().is_some() {
        return ParamError::Skip;
    }
    Error::MissingResource {
        resource: (ty.name)(),
    }
    .into()
}

/// The state of a `Res` or a `ResMut`.
pub struct Watched {
    id: ResourceId,
    rewritten: Arc<Rewritten>,
}

impl Watched {
    fn new(setup: &mut Setup<'_>, id: ResourceId) -> Self {
        let rewritten = setup.world.resources.watch(id);
        setup.meta.rewritten.push(rewritten.clone());
        Self { id, rewritten }
    }

    /// # Safety
    /// `run` is running, is for the state's world, and grants the read of the resource.
    #[inline(always)]
    unsafe fn is_changed(&self, run: &Run) -> bool {
        // SAFETY: the function is running, and whoever may read the value may read its record.
        let (writes, own) = unsafe {
            (
                run.world().resource_writes(self.id).read(),
                run.context().now,
            )
        };
        writes.is_newer(run.meta.since, own, &self.rewritten)
    }

    /// # Safety
    /// `run` is running, and is for the state's world.
    #[inline(always)]
    unsafe fn record(&self, run: &Run) -> (*mut Writes, Tick) {
        // SAFETY: the function is running, and makes a lease only while it uses no `&mut World`.
        unsafe { (run.world().resource_writes(self.id).as_ptr(), run.now()) }
    }
}

/// Implements [`Param`] for a parameter that requires its resource, from the impl for its `Option`.
macro_rules! required_param {
    ($name:ident, $mode:ident, $address:ty, $rest:ty) => {
        // SAFETY: `ACCESS` states the borrow.
        unsafe impl<R: Resource> Param for $name<'_, R> {
            const ACCESS: Access = Access::Resource(R::DATA, Mode::$mode);
            type Terms = ();
            type State = Watched;
            type Lease = ($address, $rest);
            type Item<'a> = $name<'a, R>;

            fn init(setup: &mut Setup<'_>) -> Watched {
                let id = require(setup, R::VALUE);
                Watched::new(setup, id)
            }

            #[inline(always)]
            unsafe fn lease(state: &mut Watched, run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: the `Option` has the same state, and borrows the same.
                let (value, rest) = unsafe { Option::<Self>::lease(state, run) }?;
                Ok((value.ok_or_else(|| missing(R::VALUE))?, rest))
            }

            unsafe fn check(state: &mut Watched, run: &Run) -> Result<(), ParamError> {
                // SAFETY: `init` took the id for `R` from the world of `run`. The value is not read.
                let resource = unsafe { find::<R>(state.id, run) };
                resource.map(drop).ok_or_else(|| missing(R::VALUE))
            }

            #[inline(always)]
            unsafe fn item<'a>(
                (value, rest): Self::Lease,
                visit: Option<Visit<'a, '_, ()>>,
            ) -> Self::Item<'a> {
                // SAFETY: this is the lease that the `Option` gave, and it has a value.
                unsafe { Option::<Self>::item((Some(value), rest), visit).unwrap_unchecked() }
            }
        }
    };
}
required_param!(Res, Read, &'static R, bool);
required_param!(ResMut, Write, NonNull<R>, (bool, (*mut Writes, Tick)));

// SAFETY: `ACCESS` states the borrow.
unsafe impl<R: Resource> Param for Option<Res<'_, R>> {
    const ACCESS: Access = Access::OptionalResource(R::DATA, Mode::Read);
    type Terms = ();
    type State = Watched;
    // A pair of scalars is passed as two arguments. So the sweep gets a plain reference, which tells
    // the optimiser that the loop's writes cannot change the resource. A third field would undo that.
    type Lease = (Option<&'static R>, bool);
    type Item<'a> = Option<Res<'a, R>>;

    fn init(setup: &mut Setup<'_>) -> Watched {
        let id = mention(setup, R::VALUE);
        Watched::new(setup, id)
    }

    #[inline(always)]
    unsafe fn lease(state: &mut Watched, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: `init` took the id for `R` from the world of `run`, which is running and grants the
        // read while the lease lasts.
        unsafe {
            let value = find::<R>(state.id, run).map(|value| value.as_ref());
            Ok((value, state.is_changed(run)))
        }
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (value, is_changed): Self::Lease,
        _: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        value.map(|value| Res { value, is_changed })
    }
}

// SAFETY: `ACCESS` states the borrow.
unsafe impl<R: Resource> Param for Option<ResMut<'_, R>> {
    const ACCESS: Access = Access::OptionalResource(R::DATA, Mode::Write);
    type Terms = ();
    type State = Watched;
    type Lease = (Option<NonNull<R>>, (bool, (*mut Writes, Tick)));
    type Item<'a> = Option<ResMut<'a, R>>;

    fn init(setup: &mut Setup<'_>) -> Watched {
        Option::<Res<'_, R>>::init(setup)
    }

    #[inline(always)]
    unsafe fn lease(state: &mut Watched, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: `init` took the id for `R` from the world of `run`, which is running and grants the
        // write while the lease lasts.
        unsafe {
            let changes = (state.is_changed(run), state.record(run));
            Ok((find::<R>(state.id, run), changes))
        }
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (value, (is_changed, (writes, now))): Self::Lease,
        _: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        // SAFETY: the run grants the write of the value and of its record for `'a`, and the caller
        // uses no other item of this lease.
        let (value, writes) = unsafe { (value?.as_mut(), &mut *writes) };
        Some(ResMut {
            value,
            is_changed,
            record: Some((writes, now)),
        })
    }
}

//! What a struct with `#[derive(SystemParam)]` is built on.

use core::any::Any;
use core::marker::PhantomData;
use core::mem::transmute_copy;

use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::system::Access;
use crate::system::locals::LocalsThat;

/// A type that a system can take as a parameter. [Derive it](macro@crate::SystemParam) for a struct of
/// others.
///
/// As a bound in such a struct, it says that a type parameter stands for a system parameter.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a system parameter",
    label = "not a parameter",
    note = "take a resource as `Res<T>` or `ResMut<T>`, and components in a `Query`",
    note = "a struct of parameters needs `#[derive(SystemParam)]`"
)]
pub trait SystemParam: Param {}

#[diagnostic::do_not_recommend]
impl<P: Param> SystemParam for P {}

/// A parameter that borrows for `'a` and no longer, so a struct that lasts for `'a` may hold it.
pub trait Field<'a>: Param<Item<'a> = Self> + Sized {}

impl<'a, P: Param<Item<'a> = P>> Field<'a> for P {}

/// The states of a struct's fields. Their type is erased, since it may be private, and since a struct
/// that names it could not be `'static` for arguments that borrow.
pub struct FieldStates(Box<dyn Any + Send + Sync>);

impl FieldStates {
    /// Keeps a tuple of states.
    pub fn new<T: Any + Send + Sync>(states: T) -> Self {
        Self(Box::new(states))
    }

    /// The tuple.
    #[inline(always)]
    pub fn get<T: Any>(&mut self) -> &mut T {
        (self.0.downcast_mut()).expect("the states are those of the fields")
    }
}

/// Makes the item of one field, from the lease that it took as the type `P`.
///
/// # Safety
/// `P` and `F` differ only in lifetimes, and the contract of [`Param::item`] holds.
#[inline(always)]
pub unsafe fn field_item<'a, P: Param, F: Field<'a>>(
    lease: P::Lease,
    visit: &Option<Visit<'a, '_, ()>>,
) -> F {
    // SAFETY: no impl is chosen by lifetimes, so the two leases differ only in those, which are not the
    // true ones in any lease. The caller keeps the contract of `item`, and the planner has refused terms.
    unsafe { F::item(transmute_copy(&lease), Visit::of_field(visit)) }
}

// SAFETY: an item reaches nothing.
#[diagnostic::do_not_recommend]
unsafe impl<T: ?Sized> Param for PhantomData<T> {
    const ACCESS: Access = Access::All(&[], &[]);
    type Terms = ();
    type State = ();
    type Lease = ();
    type Item<'a> = Self;

    fn init(_: &mut Setup<'_>) {}

    #[inline(always)]
    unsafe fn lease((): &mut (), _: &Run) -> Result<(), ParamError> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn item<'a>((): (), _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        PhantomData
    }
}

impl<Can, T: ?Sized> LocalsThat<Can> for PhantomData<T> {}

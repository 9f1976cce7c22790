//! The argument that a group is run with.
//!
//! An input need not be `'static`, so no key can describe it. Traits check it instead: each system
//! [`Fits`] the sections that [give](Gives) what it takes, for every choice of its lifetimes. After
//! that check, the input travels as an erased pointer.

use core::marker::PhantomData;
use core::ptr::NonNull;

use super::reference::reference;
use super::{Param, ParamError, Run, Setup, Visit, refused_param};
use crate::meta::system::Access;
use crate::meta::term::Mode;
use crate::system::context::Input;

reference! {
    /// A parameter that reads the argument of its group. It fits a group that is declared with `(T)`,
    /// `(&T)` or `(&mut T)`.
    ///
    /// `#[system]` knows it by this name, so it cannot be renamed, aliased, or put in a `ParamSet`.
    In<T>
}

reference! {
    /// A parameter that writes the argument of its group, which is declared with `(&mut T)`.
    ///
    /// `#[system]` knows it by this name, so it cannot be renamed, aliased, or put in a `ParamSet`.
    InMut<T> mut
}

/// What a section is run with.
pub trait Lend {
    /// The erased address of the argument, which is valid while `self` is borrowed.
    fn lend(&self) -> Input;
}

/// A section with no input.
pub struct NoInput;

/// A section declared with `(T)`.
pub struct Owned<T>(NonNull<T>);

/// A section declared with `(&T)`.
pub struct Shared<'g, T: ?Sized>(&'g T);

/// A section declared with `(&mut T)`.
pub struct Exclusive<'g, T: ?Sized>(NonNull<T>, PhantomData<&'g mut T>);

/// The argument of `run_system`, which may be a value or a reference.
pub struct Host<I>(PhantomData<I>);

impl<T> Owned<T> {
    /// `value` must outlive the run.
    pub fn new(value: &T) -> Self {
        Self(value.into())
    }
}

impl<'g, T: ?Sized> Shared<'g, T> {
    /// Wraps the argument.
    pub fn new(value: &'g T) -> Self {
        Self(value)
    }
}

impl<'g, T: ?Sized> Exclusive<'g, T> {
    /// Wraps the argument.
    pub fn new(value: &'g mut T) -> Self {
        Self(value.into(), PhantomData)
    }
}

impl Lend for NoInput {
    fn lend(&self) -> Input {
        Input::NONE
    }
}

impl<T> Lend for Owned<T> {
    fn lend(&self) -> Input {
        Input::new(&self.0)
    }
}

impl<T: ?Sized> Lend for Shared<'_, T> {
    fn lend(&self) -> Input {
        Input::new(&self.0)
    }
}

impl<T: ?Sized> Lend for Exclusive<'_, T> {
    fn lend(&self) -> Input {
        Input::new(&self.0)
    }
}

/// An entry that may stand in a section of kind `G`.
///
/// # Safety
/// Each input that it takes is one that `G` gives.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a system or a schedule",
    label = "not a system",
    note = "write `#[system]`, `#[solver_action]` or `#[condition]` on it, or declare it with `schedule!`"
)]
pub unsafe trait Fits<G> {
    /// Whether the entry reads the argument of `run_system` itself, and not what that refers to.
    const BY_VALUE: bool = false;
}

/// The one answer of all of a system's inputs to [`Fits::BY_VALUE`].
pub const fn agree(mut answers: &[bool]) -> bool {
    while let [first, rest @ ..] = answers {
        let [second, ..] = rest else { return *first };
        assert!(
            *first == *second,
            "[ECS08] the `In` parameters of one system must name the same type"
        );
        answers = rest;
    }
    false
}

/// A section that gives `In<T>` to the entry `S`.
///
/// # Safety
/// Its `Input` is the address of a pointer to a `T`.
#[diagnostic::on_unimplemented(
    message = "[ECS08] `{S}` takes the input `{T}`, which it is not given here",
    label = "needs the input `{T}`",
    note = "declare the input where the system is listed, as in `jobs(&{T}) {{ .. }}` or `group name(&{T}) {{ .. }}`, or pass it to `run_system`"
)]
pub unsafe trait Gives<T: ?Sized, S = ()> {
    /// See [`Fits::BY_VALUE`].
    const BY_VALUE: bool = false;
}

/// A section that gives `InMut<T>` to the entry `S`.
///
/// # Safety
/// Its `Input` is the address of a pointer through which a `T` may be written.
#[diagnostic::on_unimplemented(
    message = "[ECS08] `{S}` writes the input `{T}`, which it is not given by `&mut` here",
    label = "needs the input `&mut {T}`",
    note = "declare the input where the system is listed, as in `jobs(&mut {T}) {{ .. }}` or `group name(&mut {T}) {{ .. }}`, or pass it to `run_system`"
)]
pub unsafe trait GivesMut<T: ?Sized, S = ()> {}

/// A section that gives `In<R>` to the entry `S`, where `R` is written as a reference.
///
/// # Safety
/// Its `Input` is the address of an `R`.
#[diagnostic::on_unimplemented(
    message = "[ECS08] `{S}` takes the input `{R}`, which it is not given here",
    label = "needs the input `{R}`",
    note = "declare the input where the system is listed, as in `jobs({R}) {{ .. }}` or `group name({R}) {{ .. }}`, or pass it to `run_system`"
)]
pub unsafe trait GivesRef<R, S = ()> {}

// SAFETY: `lend` gives the address of a `NonNull<T>`.
unsafe impl<T, S> Gives<T, S> for Owned<T> {}
// SAFETY: `lend` gives the address of a `&T`.
unsafe impl<T: ?Sized, S> Gives<T, S> for Shared<'_, T> {}
// SAFETY: `lend` gives the address of a `NonNull<T>`.
unsafe impl<T: ?Sized, S> Gives<T, S> for Exclusive<'_, T> {}
// SAFETY: `lend` gives the address of a `NonNull<T>` that was made from a `&mut T`.
unsafe impl<T: ?Sized, S> GivesMut<T, S> for Exclusive<'_, T> {}
// SAFETY: `lend` gives the address of a `&'g T`.
unsafe impl<'g, T: ?Sized, S> GivesRef<&'g T, S> for Shared<'g, T> {}

// SAFETY: for `BY_VALUE`, `run_system` lends the address of a pointer to its argument.
unsafe impl<T, S> Gives<T, S> for Host<T> {
    const BY_VALUE: bool = true;
}
// SAFETY: `run_system` lends the address of its argument, which is a `&T`.
unsafe impl<T: ?Sized, S> Gives<T, S> for Host<&T> {}
// SAFETY: `run_system` lends the address of its argument, which is a `&mut T`.
unsafe impl<T: ?Sized, S> Gives<T, S> for Host<&mut T> {}
// SAFETY: `run_system` lends the address of its argument, which is a `&mut T`.
unsafe impl<T: ?Sized, S> GivesMut<T, S> for Host<&mut T> {}
// SAFETY: `run_system` lends the address of its argument, which is a `&'g T`.
unsafe impl<'g, T: ?Sized, S> GivesRef<&'g T, S> for Host<&'g T> {}

/// What a job can read from any thread.
#[diagnostic::on_unimplemented(
    message = "[ECS08] the job `{S}` may run on any thread, but its input `{Self}` is not `Sync`",
    label = "not thread-safe",
    note = "make it a `#[solver_action]`, which runs on the calling thread"
)]
pub trait SharedInput<S> {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Sync, S> SharedInput<S> for T {}

/// What a job can write from any thread.
#[diagnostic::on_unimplemented(
    message = "[ECS08] the job `{S}` may run on any thread, but its input `{Self}` is not `Send`",
    label = "not thread-safe",
    note = "make it a `#[solver_action]`, which runs on the calling thread"
)]
pub trait SentInput<S> {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Send, S> SentInput<S> for T {}

/// Compiles only if the job `S` may take `In<T>`.
pub const fn shared_input<T: ?Sized + SharedInput<S>, S>() {}

/// Compiles only if the job `S` may take `InMut<T>`.
pub const fn sent_input<T: ?Sized + SentInput<S>, S>() {}

/// Stands for an argument, in a check that is never called.
pub fn item_of<'a, P: Param>() -> P::Item<'a> {
    unreachable!("only the compiler runs this check")
}

/// Compiles only if what a system returns holds no borrow of its input.
pub fn borrows_nothing<R: 'static>(_: R) {}

/// What `#[system]` puts in place of `In<T>`, when it requires [`Gives`].
pub struct InParam<T: ?Sized>(PhantomData<T>);

/// What `#[system]` puts in place of `InMut<T>`, when it requires [`GivesMut`].
pub struct InMutParam<T: ?Sized>(PhantomData<T>);

/// What `#[system]` puts in place of `In<&T>`, when it requires [`GivesRef`].
pub struct InRefParam<R>(PhantomData<R>);

macro_rules! input_param {
    ([$($bounds:tt)*] $param:ty => $item:ident, $access:expr, $lease:ty, |$it:ident| $to_lease:expr, $to_item:expr) => {
        // SAFETY: `ACCESS` states the borrow, and `Fits` has checked the type.
        #[allow(unused_unsafe, reason = "only some of the expansions need it")]
        unsafe impl<T: $($bounds)* 'static> Param for $param {
            const ACCESS: Access = $access;
            type Terms = ();
            type State = ();
            type Lease = $lease;
            type Item<'a> = $item<'a, T>;

            fn init(_: &mut Setup<'_>) {}

            #[inline(always)]
            unsafe fn lease((): &mut (), run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: the caller holds the context for as long as the lease lasts.
                let $it = unsafe { run.context() }.input.as_ptr();
                // SAFETY: the input fits the function, so it is the address that `Gives`, `GivesMut` or
                // `GivesRef` states. It is valid for the whole run.
                Ok(unsafe { $to_lease })
            }

            #[inline(always)]
            unsafe fn item<'a>($it: Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
                // SAFETY: the input lasts for `'a`. For `InMut`, the run grants the write, and no other
                // item of this lease is in use.
                $item(unsafe { $to_item })
            }
        }
    };
}

input_param!([?Sized +] InParam<T> => In, Access::Input(Mode::Read), &'static T, |it| &**it.cast::<*const T>(), it);
input_param!([] InRefParam<T> => In, Access::Input(Mode::Read), &'static T, |it| &*it.cast::<T>(), it);
input_param!([?Sized +] InMutParam<T> => InMut, Access::Input(Mode::Write), *mut T, |it| *it.cast::<*mut T>(), &mut *it);

refused_param!([T: ?Sized + 'static] In<'_, T> => In<'a, T>, HiddenInput);
refused_param!([T: ?Sized + 'static] InMut<'_, T> => InMut<'a, T>, HiddenInput);

//! Gives a wrong field of a stored type or of a bundle one error, at that field.
//!
//! By itself rustc reports a field that is not thread-safe for `Send`, for `Sync`, and again for the
//! items of the impl. But it reports no unmet bound in an impl that assumes the same bound of a type
//! that has failed to compile. So the impl says `where Self: Checked`, and the fields are checked in a
//! constant that is part of [`Proven::Proof`]. With no error, the impl assumes only that `()` is
//! thread-safe.

use core::marker::PhantomData;

use crate::plan::hidden::Parts;
use crate::world::component::ComponentInfo;
use crate::world::structure::bundle::Bundle;

/// `Send + Sync`, as one bound with one error.
#[diagnostic::on_unimplemented(
    message = "[ECS13] stored data must be thread-safe, and `{Self}` is not",
    label = "not `Send + Sync`",
    note = "use `Arc` for `Rc`, a `Mutex` or an atomic for a `RefCell` or a `Cell`, and `dyn Trait + Send + Sync` for `dyn Trait`",
    note = "keep what must stay on one thread in a stateful `#[solver_action]`, or lend it as an input"
)]
pub trait ThreadSafe: Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync + ?Sized> ThreadSafe for T {}

/// A type whose fields are checked. `BY` tells apart the macros that declare one type.
pub trait Proven<const BY: u8> {
    /// A [`Proof`].
    type Proof: Send + Sync;
}

/// [`Proven`], in a form that makes an impl assume the bound on the proof. Users of that impl need not
/// evaluate the proof, which may depend on them.
pub trait Checked<const BY: u8>: Proven<BY, Proof: Send + Sync> {}

impl<T: Proven<BY> + ?Sized, const BY: u8> Checked<BY> for T {}

/// `()`, unless the constant fails to compile.
pub type Proof<const CHECKS: bool> = <() as Compiles<CHECKS>>::Unit;

/// See [`Proof`].
pub trait Compiles<const CHECKS: bool> {
    /// `()`.
    type Unit;
}

impl<const CHECKS: bool> Compiles<CHECKS> for () {
    type Unit = ();
}

/// The fields of `T`.
pub struct Fields<T: ?Sized>(PhantomData<T>);

impl<T: Send + Sync + ?Sized> Fields<T> {
    /// Accepts any field, since `T` may be thread-safe by an `unsafe impl`.
    pub fn stored<F: ?Sized>() {}
}

impl<T: ?Sized> Fields<T> {
    /// The value of the constant that checks them.
    pub const CHECKED: bool = true;

    /// Accepts a field of a bundle.
    pub fn bundled<F: Bundle>() {}
}

/// What [`Fields`] falls back on.
pub trait ThreadBound {
    /// Refuses the fields that keep the type from being thread-safe.
    fn stored<F: ThreadSafe + ?Sized>() {}
}

impl<T: ?Sized> ThreadBound for Fields<T> {}

/// A field of a bundle. If it is no bundle itself, the items of [`NotBundled`] are found, and
/// [`Fields::bundled`] or the bounds of the impl have refused it.
pub struct Bundled<T>(PhantomData<T>);

impl<T: Bundle> Bundled<T> {
    /// See [`Bundle::PARTS`].
    pub const PARTS: Parts = T::PARTS;

    /// See [`Bundle::describe`].
    pub fn describe(types: &mut Vec<&'static ComponentInfo>) {
        T::describe(types);
    }

    /// See [`Bundle::visit`].
    #[inline(always)]
    pub fn visit(field: &mut T, visitor: &mut impl FnMut(*mut u8, usize, &'static ComponentInfo)) {
        field.visit(visitor);
    }
}

/// What [`Bundled`] falls back on.
pub trait NotBundled<T> {
    /// Anything will do.
    const PARTS: Parts = Parts::All(&[]);

    /// Never runs.
    fn describe(_: &mut Vec<&'static ComponentInfo>) {
        unreachable!("a bundle with such a field does not compile")
    }

    /// Never runs.
    fn visit(_: &mut T, _: &mut impl FnMut(*mut u8, usize, &'static ComponentInfo)) {
        unreachable!("a bundle with such a field does not compile")
    }
}

impl<T> NotBundled<T> for Bundled<T> {}

//! From a closure that calls a user's function, to its description.

use core::any::Any;
use core::marker::PhantomData;

use super::diagnostics::Declarations;
use super::dyn_function::{Body, DynSystemFn, Params, PerEntity, Whole};
use super::param::Setup;
use crate::error::BoxError;
use crate::meta::system::{Access, is_per_entity};
use crate::meta::system::{Call, Function, Shape, SystemKind};
use crate::meta::term::Term;
use crate::query::filter::QueryFilter;
use crate::query::refused::Once;

/// What a system may return.
#[diagnostic::on_unimplemented(
    message = "[ECS13] a system cannot return `{Self}`",
    label = "not `()` or `Result<(), E>`",
    note = "return nothing, or `Result<(), E>` where `E` converts into `Box<dyn Error + Send + Sync>`; a function that returns `bool` or `u32` is a `#[condition]`"
)]
pub trait Outcome {
    /// `Self` with its error in a box, which borrows nothing.
    type Boxed;

    /// Whether `Self` is a `Result`.
    const FALLIBLE: bool;

    /// Erases the error's type.
    fn into_result(self) -> Result<(), BoxError>;

    /// Boxes the error of a `Result`, and keeps `()` as it is.
    fn boxed(self) -> Self::Boxed;
}

impl Outcome for () {
    type Boxed = ();
    const FALLIBLE: bool = false;

    #[inline(always)]
    fn into_result(self) -> Result<(), BoxError> {
        Ok(())
    }

    #[inline(always)]
    fn boxed(self) {}
}

#[diagnostic::do_not_recommend]
impl<E: Into<BoxError>> Outcome for Result<(), E> {
    type Boxed = Result<(), BoxError>;
    const FALLIBLE: bool = true;

    #[inline(always)]
    fn into_result(self) -> Result<(), BoxError> {
        self.map_err(Into::into)
    }

    #[inline(always)]
    fn boxed(self) -> Self::Boxed {
        self.into_result()
    }
}

/// Converts a system's error while its arguments still live, since the error may borrow from them.
/// Only the first argument names `R` plainly, so rustc blames that one for a wrong type.
#[inline(always)]
pub fn boxed_error<R: Outcome<Boxed = B>, B>(_blamed: PhantomData<R>, outcome: Once<(), R>) -> B {
    outcome.boxed()
}

/// What a condition may return.
#[diagnostic::on_unimplemented(
    message = "[ECS13] a condition cannot return `{Self}`",
    label = "not `bool` or `u32`",
    note = "return `bool` for `when`, `on_enter` and `on_exit`, or `u32` for `repeat` and `substeps`"
)]
pub trait Answer: Into<u32> + 'static {
    /// The kind of condition, which decides the blocks that take it.
    const KIND: SystemKind;
}

impl Answer for bool {
    const KIND: SystemKind = SystemKind::Test;
}

impl Answer for u32 {
    const KIND: SystemKind = SystemKind::Count;
}

/// Makes the [`DynSystemFn`] of one function. A [`Function`] has this as its `runtime`.
pub(crate) struct Factory(pub(crate) fn(&mut Setup<'_>) -> Box<dyn DynSystemFn>);

/// The filter of a function that has no filter options.
pub const NO_FILTER: PhantomData<()> = PhantomData;

/// The part of a function's description that comes from its types.
#[derive(Clone, Copy)]
pub struct Signature {
    params: &'static [Access],
    filter: &'static Term,
    fallible: bool,
    runtime: &'static (dyn Any + Send + Sync),
    /// For a condition, which kind it is.
    pub kind: SystemKind,
}

// The next two are free functions, since the borrow checker would prove a method's bounds once more.

/// Describes the job or action that `body` calls, which has the filter options `F`.
pub const fn system_signature<D, F, R, C>(
    _params: D,
    _filter: PhantomData<F>,
    _output: PhantomData<R>,
    body: C,
) -> Signature
where
    D: Declarations<Params: Params + 'static>,
    F: QueryFilter + 'static,
    R: Outcome + 'static,
    C: for<'a> Fn(<D::Params as Params>::Items<'a>) -> R + Copy + 'static,
{
    let _ = body;
    Described::<D::Params, F, SystemBody<R, C>>::SIGNATURE
}

/// Describes the condition that `body` calls.
pub const fn condition_signature<D, F, R, C>(
    _params: D,
    _filter: PhantomData<F>,
    _output: PhantomData<R>,
    body: C,
) -> Signature
where
    D: Declarations<Params: Params + 'static>,
    F: QueryFilter + 'static,
    R: Answer,
    C: for<'a> Fn(<D::Params as Params>::Items<'a>) -> R + Copy + 'static,
{
    let _ = body;
    Signature {
        kind: R::KIND,
        ..Described::<D::Params, F, ConditionBody<R, C>>::SIGNATURE
    }
}

impl Signature {
    /// Adds the names of a free function's parameters.
    pub const fn plain(self, names: &'static [&'static str]) -> Function {
        self.function("", Call::Body, Shape::Either, names)
    }

    /// Adds what the macro knows from the tokens: the names, and when and how the function is called.
    pub const fn function(
        self,
        method: &'static str,
        call: Call,
        shape: Shape,
        names: &'static [&'static str],
    ) -> Function {
        Function {
            method,
            call,
            shape,
            names,
            params: self.params,
            filter: self.filter,
            fallible: self.fallible,
            runtime: self.runtime,
        }
    }
}

struct Described<P, F, B>(PhantomData<(P, F, B)>);

impl<P: Params + 'static, F: QueryFilter + 'static, B: Body<P>> Described<P, F, B> {
    /// The choice is made in a constant, so that only the implementation that is needed gets compiled.
    const FACTORY: Factory = Factory(if is_per_entity(P::LIST) {
        PerEntity::<P, F, B>::make
    } else {
        Whole::<P, B>::make
    });
    const SIGNATURE: Signature = Signature {
        params: P::LIST,
        filter: &F::TERM,
        fallible: B::FALLIBLE,
        runtime: &Self::FACTORY,
        kind: SystemKind::Job,
    };
}

/// The body of a system. This type and `ConditionBody` are named only by a [`Signature`], which was
/// made from a value of `C`. That is used only through an [`Entry`](super::Entry), whose node is a
/// constant.
struct SystemBody<R, C>(PhantomData<(R, C)>);
struct ConditionBody<R, C>(PhantomData<(R, C)>);

/// # Safety
/// A `C` has existed in a constant, which any thread may use.
#[inline(always)]
pub(crate) unsafe fn copy_of<C: Copy>() -> C {
    const { assert!(size_of::<C>() == 0) };
    // SAFETY: it is `Copy` and has no bytes, so this is a copy of the one that existed.
    unsafe { core::mem::zeroed() }
}

impl<P: Params, R: Outcome + 'static, C: for<'a> Fn(P::Items<'a>) -> R + Copy + 'static> Body<P>
    for SystemBody<R, C>
{
    const FALLIBLE: bool = R::FALLIBLE;

    #[inline(always)]
    fn call(items: P::Items<'_>) -> Result<u32, BoxError> {
        // SAFETY: only `system_signature` names this type, and it was given a `C` in a constant.
        let body = unsafe { copy_of::<C>() };
        body(items).into_result().map(|()| 0)
    }
}

impl<P: Params, R: Answer, C: for<'a> Fn(P::Items<'a>) -> R + Copy + 'static> Body<P>
    for ConditionBody<R, C>
{
    const FALLIBLE: bool = false;

    #[inline(always)]
    fn call(items: P::Items<'_>) -> Result<u32, BoxError> {
        // SAFETY: only `condition_signature` names this type, and it was given a `C` in a constant.
        let body = unsafe { copy_of::<C>() };
        Ok(body(items).into())
    }
}

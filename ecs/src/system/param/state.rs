//! The `self` of a stateful system.

use core::marker::PhantomData;

use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::data::{Data, DataKind, ResourceData};
use crate::meta::key::Type;
use crate::meta::system::Access;
use crate::meta::term::Mode;

/// The description of a system's state, which is stored like a resource that only it can name.
pub const fn state_data(ty: &'static Type) -> Data {
    let options = ResourceData {
        configuration: false,
        supplied: true,
        state: None,
    };
    Data::unstored(ty, DataKind::Resource(options))
}

/// The state of a job.
#[diagnostic::on_unimplemented(
    message = "[ECS08] the job `{Self}` may run on any thread, but its state is not `Send + Sync`",
    label = "not thread-safe",
    note = "write `#[solver_action]` in place of `#[system]`: actions run on the calling thread"
)]
pub trait JobState {}

#[diagnostic::do_not_recommend]
impl<S: Send + Sync> JobState for S {}

/// Compiles only if `S` may be the state of a job.
pub const fn job_state<S: JobState>() {}

/// What `#[system]` puts in place of `&self`.
pub struct StateRef<S>(PhantomData<S>);

/// What `#[system]` puts in place of `&mut self`.
pub struct StateMut<S>(PhantomData<S>);

// SAFETY: `ACCESS` states the borrow, and `#[system]` names the type of the system's state.
unsafe impl<S: 'static> Param for StateRef<S> {
    const ACCESS: Access = Access::State(Mode::Read);
    type Terms = ();
    type State = ();
    type Lease = &'static S;
    type Item<'a> = &'a S;

    fn init(_: &mut Setup<'_>) {}

    #[inline(always)]
    unsafe fn lease((): &mut (), run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the run points to the system's state, which is an `S`, and grants the read while the
        // lease lasts.
        Ok(unsafe { &*run.state().cast() })
    }

    #[inline(always)]
    unsafe fn item<'a>(state: Self::Lease, _: Option<Visit<'a, '_, ()>>) -> &'a S {
        state
    }
}

// SAFETY: `ACCESS` states the write, and `#[system]` names the type of the system's state.
unsafe impl<S: 'static> Param for StateMut<S> {
    const ACCESS: Access = Access::State(Mode::Write);
    type Terms = ();
    type State = ();
    type Lease = *mut S;
    type Item<'a> = &'a mut S;

    fn init(_: &mut Setup<'_>) {}

    #[inline(always)]
    unsafe fn lease((): &mut (), run: &Run) -> Result<*mut S, ParamError> {
        Ok(run.state().cast())
    }

    #[inline(always)]
    unsafe fn item<'a>(state: *mut S, _: Option<Visit<'a, '_, ()>>) -> &'a mut S {
        // SAFETY: the pointer is to the system's state, the run grants the write for `'a`, and no other
        // item of this lease is in use.
        unsafe { &mut *state }
    }
}

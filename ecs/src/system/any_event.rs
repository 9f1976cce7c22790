//! The condition `any_event`.

use core::marker::PhantomData;

use super::param::{Param, ParamError, Run, Setup, Visit, detach};
use crate::macros::condition;
use crate::meta::system::Access;
use crate::meta::term::Mode;
use crate::world::event::{Event, EventId};
use crate::world::event_cursor::Mark;

/// The condition that holds if an `E` was sent since this place last asked. At first it holds if a new
/// reader would get one. It holds no events back.
///
/// ```
/// # use ecs::prelude::*;
/// # #[event] struct Scored;
/// # #[system] fn redraw_score() {}
/// solver! { Game { jobs { when(any_event::<Scored>) { redraw_score } } } }
/// ```
#[condition(name = "ecs::any_event")]
#[doc(alias("on_event", "on_message"))]
pub fn any_event<E: Event>(sent: Sent<'_, E>) -> bool {
    sent.seen.advance(sent.end)
}

/// The parameter of [`any_event()`]: where the log of `E` ends, and where it ended at the last call.
pub struct Sent<'w, E> {
    end: u64,
    seen: &'w Mark,
    event: PhantomData<fn() -> E>,
}

// SAFETY: `ACCESS` states the read of the log, and `seen` is the function's own value.
unsafe impl<E: Event> Param for Sent<'_, E> {
    const ACCESS: Access = Access::Event(E::DATA, Mode::Read);
    type Terms = ();
    type State = (EventId<E>, usize);
    type Lease = (u64, &'static Mark);
    type Item<'a> = Sent<'a, E>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        setup.meta.marks.push(Mark::new::<E>(setup.world));
        (setup.world.events.id(), setup.meta.marks.len() - 1)
    }

    unsafe fn lease((id, seen): &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the function is running, and its run grants the read of the log.
        let end = unsafe { &*run.world().log(id) }.end();
        // SAFETY: the list of marks does not change after `init`.
        Ok((end, unsafe { detach(&run.meta.marks[*seen]) }))
    }

    unsafe fn item<'a>((end, seen): Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        Sent {
            end,
            seen,
            event: PhantomData,
        }
    }
}

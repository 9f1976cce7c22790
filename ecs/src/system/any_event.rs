//! The condition `any_event`.

use core::marker::PhantomData;

use super::param::{Param, ParamError, Run, Setup, Visit};
use crate::macros::condition;
use crate::meta::system::{Access, Cloner};
use crate::meta::term::Mode;
use crate::world::event::{Event, EventId};

/// The condition that holds if an `E` was sent since this place last asked. At first it holds if a new
/// reader would get one. It holds no events back.
///
/// ```
/// # use ecs::prelude::*;
/// # #[event] struct Scored;
/// # #[system] fn redraw_score() {}
/// solver! { Game { jobs { when(any_event::<Scored>) { redraw_score } } } }
/// ```
#[condition]
#[doc(alias("on_event", "on_message"))]
pub fn any_event<E: Event>(sent: Sent<'_, E>) -> bool {
    core::mem::replace(sent.seen, sent.end) < sent.end
}

/// The parameter of [`any_event()`]: where the log of `E` ends, and where it ended at the last call.
pub struct Sent<'w, E> {
    end: u64,
    seen: &'w mut u64,
    event: PhantomData<fn() -> E>,
}

// SAFETY: `ACCESS` states the read of the log, and `seen` is the function's own value.
unsafe impl<E: Event> Param for Sent<'_, E> {
    const ACCESS: Access = Access::Event(E::DATA, Mode::Read);
    type Terms = ();
    type State = (EventId<E>, usize);
    type Lease = (u64, *mut u64);
    type Item<'a> = Sent<'a, E>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        let first = setup.world.events.log_mut::<E>().first_for_new_reader();
        setup.add_cloners(|cloners| cloners.push(Cloner::of::<u64>()));
        (setup.world.events.id(), setup.meta.locals.add(first))
    }

    unsafe fn lease((id, seen): &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the function is running, and its run grants the read of the log.
        let end = unsafe { &*run.world().log(id) }.end();
        Ok((end, run.meta.locals.get(*seen).cast()))
    }

    unsafe fn item<'a>((end, seen): Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        Sent {
            end,
            // SAFETY: `init` put a `u64` there. A reader of events is not splittable, so its items come in turn.
            seen: unsafe { &mut *seen },
            event: PhantomData,
        }
    }
}

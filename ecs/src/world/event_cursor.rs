//! The host's side of events: sending them, and reading them between runs.

use core::fmt;
use core::marker::PhantomData;
use std::sync::Arc;

use super::World;
use super::cursor::{Cursor, NEVER};
use super::event::Event;
use super::log::Unread;

/// The host's place in a queue of events, from [`World::event_reader`].
///
/// Until it is dropped, the world keeps the events that it has not read, up to their `max_backlog`.
#[doc(alias = "MessageCursor")]
pub struct EventCursor<E> {
    cursor: Arc<Cursor>,
    event: PhantomData<fn() -> E>,
}

impl<E: Event> EventCursor<E> {
    /// The events that this has not yet read, oldest first. Another world gives none.
    pub fn read<'a>(&'a mut self, world: &'a World) -> Unread<'a, E> {
        match world.events.find::<E>() {
            // SAFETY: the id is of this world, and a job that sends never runs beside a `&World`.
            Some(id) => unsafe { &*world.events.log(&id) }.read(&self.cursor),
            None => Unread::none(&self.cursor),
        }
    }
}

impl<E> fmt::Debug for EventCursor<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventCursor").finish_non_exhaustive()
    }
}

impl World {
    /// Sends an event to every reader of its type.
    #[doc(alias("write_message", "send_event", "emit"))]
    pub fn send<E: Event>(&mut self, event: E) {
        let log = self.events.log_mut();
        log.limit_unheard(NEVER, E::MAX_BACKLOG);
        log.trim();
        log.push(event);
    }

    /// A reader for the host.
    ///
    /// Like a new system, it starts with the events that were sent since a solver last finished a
    /// run, unless other readers have all passed them.
    pub fn event_reader<E: Event>(&mut self) -> EventCursor<E> {
        EventCursor {
            cursor: self.events.log_mut::<E>().subscribe(None),
            event: PhantomData,
        }
    }
}

//! Sending events from the host, and following them with no system's reader.

use core::fmt;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Arc;

use super::World;
use super::cursor::{Cursor, NEVER};
use super::event::Event;
use super::log::Unread;
use crate::meta::data::Data;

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

/// Where the log of one event ended when a function last looked. Unlike a cursor, it holds nothing back.
pub struct Mark {
    pub(crate) event: &'static Data,
    position: AtomicU64,
    /// Gives where a new reader starts, and the log's end.
    bounds: fn(&mut World) -> (u64, u64),
}

impl Mark {
    pub(crate) fn new<E: Event>(world: &mut World) -> Self {
        let bounds = |world: &mut World| {
            let log = world.events.log_mut::<E>();
            (log.first_for_new_reader(), log.end())
        };
        Self {
            event: E::DATA,
            position: bounds(world).0.into(),
            bounds,
        }
    }

    pub(crate) fn get(&self) -> u64 {
        self.position.load(Relaxed)
    }

    /// Moves to `end`, and tells whether that is further on.
    pub(crate) fn advance(&self, end: u64) -> bool {
        self.position.swap(end, Relaxed) < end
    }

    /// Follows a restore of `world`. With no `saved` position it starts anew.
    pub(crate) fn restore(&self, saved: Option<u64>, world: &mut World) {
        let (first, end) = (self.bounds)(world);
        self.position
            .store(saved.unwrap_or(first).min(end), Relaxed);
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

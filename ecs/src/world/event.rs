//! Queues of events, and each reader's place in them.

use core::any::{Any, TypeId};
use core::fmt;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::collections::{VecDeque, vec_deque};
use std::sync::{Arc, Weak};

use super::World;
use crate::error::Error;
use crate::plan::data::Data;
use crate::storage::TypeMap;
use crate::storage::cell::PlanCell;
use crate::storage::copies::Copies;
use crate::storage::keyed::Keyed;
use crate::storage::value::ValueType;

/// A message between systems. Declare it with [`#[event]`](macro@crate::event).
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not an event",
    label = "not an event",
    note = "write `#[event]` on its definition",
    note = "if it comes from another crate, wrap it: `#[event] struct Wrapper({Self});`"
)]
pub unsafe trait Event: Keyed + Send + Sync + Sized {
    #[doc(hidden)]
    const DATA: &'static Data;
    #[doc(hidden)]
    const VALUE: &'static ValueType;
    #[doc(hidden)]
    const MAX_BACKLOG: usize = 1_000_000;
}

/// The position of a reader that holds nothing back.
const PARKED: u64 = u64::MAX;

/// One reader's place in a [`Log`]. The log keeps what the reader has not passed, while it lives.
#[derive(Clone)]
pub struct Cursor {
    next: Arc<AtomicU64>,
    end: Arc<AtomicU64>,
}

/// Where a [`Cursor`] stood.
#[derive(Clone, Copy)]
pub(crate) struct Position(u64);

impl Cursor {
    pub(crate) fn save(&self) -> Position {
        Position(self.next.load(Relaxed))
    }

    /// Its log is restored first.
    pub(crate) fn restore(&self, position: Position) {
        self.next.store(position.0, Relaxed);
    }

    /// Passes everything that was sent so far.
    pub(crate) fn skip(&self) {
        self.next.fetch_max(self.end.load(Relaxed), Relaxed);
    }

    /// Passes everything that is sent until [`resume`](Self::resume).
    pub(crate) fn park(&self) {
        self.next.store(PARKED, Relaxed);
    }

    pub(crate) fn resume(&self) {
        if self.next.load(Relaxed) == PARKED {
            self.next.store(self.end.load(Relaxed), Relaxed);
        }
    }
}

/// Messages in the order sent, each with a position that counts from the first ever sent.
pub struct Log<E> {
    items: VecDeque<E>,
    /// The position of the first item.
    start: u64,
    /// The position after the last item, which cursors can see without the world.
    end: Arc<AtomicU64>,
    /// Where a new reader starts: the end, as it was after the last run of a solver.
    fresh: u64,
    readers: Vec<Weak<AtomicU64>>,
}

impl<E> Default for Log<E> {
    fn default() -> Self {
        Self {
            items: VecDeque::new(),
            start: 0,
            end: Arc::default(),
            fresh: 0,
            readers: Vec::new(),
        }
    }
}

impl<E> Log<E> {
    #[inline]
    pub(crate) fn push(&mut self, item: E) {
        self.items.push_back(item);
        self.publish();
    }

    #[inline]
    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = E>) {
        /// Publishes the new end, also after a panic.
        struct Growing<'a, E>(&'a mut Log<E>);
        impl<E> Drop for Growing<'_, E> {
            fn drop(&mut self) {
                self.0.publish();
            }
        }
        Growing(self).0.items.extend(items);
    }

    #[inline]
    fn publish(&self) {
        self.end
            .store(self.start + self.items.len() as u64, Relaxed);
    }

    pub(crate) fn subscribe(&mut self) -> Cursor {
        let next = Arc::new(AtomicU64::new(self.fresh.max(self.start)));
        self.readers.retain(|reader| reader.strong_count() > 0);
        self.readers.push(Arc::downgrade(&next));
        Cursor {
            next,
            end: self.end.clone(),
        }
    }

    pub(crate) fn has_readers(&self) -> bool {
        self.readers.iter().any(|reader| reader.strong_count() > 0)
    }

    /// What `cursor` has not passed. The cursor of another log gets nothing.
    #[inline]
    pub(crate) fn read<'a>(&'a self, cursor: &'a Cursor) -> Unread<'a, E> {
        let own = Arc::ptr_eq(&cursor.end, &self.end);
        let passed = if own {
            cursor.next.load(Relaxed).saturating_sub(self.start)
        } else {
            PARKED
        };
        let passed = passed.min(self.items.len() as u64);
        Unread {
            items: self.items.range(passed as usize..),
            position: self.start + passed,
            cursor: &cursor.next,
        }
    }

    /// Frees what every reader has passed. With no readers, it keeps what a new one would get.
    pub(crate) fn trim(&mut self) {
        let slowest = self
            .readers
            .iter()
            .filter_map(Weak::upgrade)
            .map(|next| next.load(Relaxed))
            .min();
        let count = slowest
            .unwrap_or(self.fresh)
            .saturating_sub(self.start)
            .min(self.items.len() as u64);
        self.start += count;
        self.items.drain(..count as usize);
    }

    /// Ends a run of a solver: from now on, a new reader gets nothing that was sent so far.
    pub(crate) fn end_run(&mut self) {
        self.fresh = self.end.load(Relaxed);
        self.trim();
    }
}

/// A [`Log`] without its readers, with its items in an `I`. The default is that of a new log.
#[derive(Clone, Default)]
pub(crate) struct SavedLog<I> {
    items: I,
    end: u64,
    fresh: u64,
}

impl<E> Log<E> {
    /// For items that are `Clone` to the compiler.
    pub(crate) fn save(&self) -> SavedLog<Vec<E>>
    where
        E: Clone,
    {
        self.saved_with(self.items.iter().cloned().collect())
    }

    fn saved_with<I>(&self, items: I) -> SavedLog<I> {
        SavedLog {
            items,
            end: self.end.load(Relaxed),
            fresh: self.fresh,
        }
    }

    /// Goes back to `saved`, and gives the items that it had. A reader that has gone further goes
    /// back to the new end.
    pub(crate) fn restore(&mut self, saved: SavedLog<Vec<E>>) -> VecDeque<E> {
        (self.start, self.fresh) = (saved.end - saved.items.len() as u64, saved.fresh);
        self.end.store(saved.end, Relaxed);
        for next in self.readers.iter().filter_map(Weak::upgrade) {
            if next.load(Relaxed) != PARKED {
                next.fetch_min(saved.end, Relaxed);
            }
        }
        core::mem::replace(&mut self.items, saved.items.into())
    }
}

impl SavedLog<Copies> {
    pub(super) fn duplicate(&self) -> Self {
        Self {
            items: self.items.duplicate(),
            ..*self
        }
    }
}

/// The events that a reader has not read, oldest first. Only those that it yields count as read.
pub struct Unread<'a, E> {
    items: vec_deque::Iter<'a, E>,
    position: u64,
    cursor: &'a AtomicU64,
}

impl<'a, E> Iterator for Unread<'a, E> {
    type Item = &'a E;

    #[inline]
    fn next(&mut self) -> Option<&'a E> {
        let item = self.items.next()?;
        self.position += 1;
        self.cursor.store(self.position, Relaxed);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }

    #[inline]
    fn fold<B, F: FnMut(B, &'a E) -> B>(self, init: B, mut f: F) -> B {
        /// Moves the cursor once, also after a panic.
        struct Progress<'a>(u64, &'a AtomicU64);
        impl Drop for Progress<'_> {
            fn drop(&mut self) {
                self.1.store(self.0, Relaxed);
            }
        }
        if self.items.len() == 0 {
            return init;
        }
        let mut progress = Progress(self.position, self.cursor);
        self.items.fold(init, |folded, item| {
            progress.0 += 1;
            f(folded, item)
        })
    }
}

impl<E> ExactSizeIterator for Unread<'_, E> {}

impl<E> fmt::Debug for Unread<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unread").field("len", &self.len()).finish()
    }
}

/// The log of one event type.
pub(crate) trait AnyLog: Any + Send + Sync {
    fn trim(&mut self);
    fn end_run(&mut self);
    fn save(&self) -> Result<SavedLog<Copies>, Error>;
    fn restore(&mut self, saved: Option<SavedLog<Copies>>) -> Box<dyn Any>;
}

impl<E: Event> AnyLog for Log<E> {
    fn trim(&mut self) {
        Log::trim(self);
    }

    fn end_run(&mut self) {
        Log::end_run(self);
    }

    fn save(&self) -> Result<SavedLog<Copies>, Error> {
        let (older, newer) = self.items.as_slices();
        Ok(self.saved_with(Copies::of(E::VALUE, &[older, newer])?))
    }

    fn restore(&mut self, saved: Option<SavedLog<Copies>>) -> Box<dyn Any> {
        let typed = |SavedLog { items, end, fresh }| SavedLog {
            items: Copies::into_vec(items),
            end,
            fresh,
        };
        Box::new(Log::restore(self, saved.map(typed).unwrap_or_default()))
    }
}

/// An event type's number in one world.
pub struct EventId<E>(usize, PhantomData<fn() -> E>);

/// Invariant: the log at an `EventId<E>` is a `Log<E>`.
#[derive(Default)]
pub(crate) struct Events {
    logs: Vec<Box<PlanCell<dyn AnyLog>>>,
    ids: TypeMap<usize>,
}

impl Events {
    pub(crate) fn id<E: Event>(&mut self) -> EventId<E> {
        let index = *self.ids.entry(TypeId::of::<E>()).or_insert_with(|| {
            self.logs.push(Box::new(PlanCell::new(Log::<E>::default())));
            self.logs.len() - 1
        });
        EventId(index, PhantomData)
    }

    /// The address of a log, given an id of this world.
    #[inline]
    pub(crate) fn log<E: Event>(&self, id: &EventId<E>) -> *mut Log<E> {
        self.logs[id.0].as_ptr().cast()
    }

    pub(crate) fn log_mut<E: Event>(&mut self) -> &mut Log<E> {
        let id = self.id::<E>();
        // SAFETY: the invariant, and `&mut self` bars other borrows.
        unsafe { &mut *self.log(&id) }
    }

    /// # Safety
    /// Nothing sends events.
    pub(super) unsafe fn save(&self) -> Result<Vec<SavedLog<Copies>>, Error> {
        // SAFETY: the caller's promise.
        self.logs
            .iter()
            .map(|log| unsafe { log.read() }.save())
            .collect()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyLog> {
        self.logs.iter_mut().map(|log| log.get_mut())
    }
}

/// The host's place in a queue of events, from [`World::event_reader`].
///
/// The world keeps every event that this has not read, until it is dropped.
pub struct EventCursor<E> {
    cursor: Cursor,
    event: PhantomData<fn() -> E>,
}

impl<E: Event> EventCursor<E> {
    /// The events that this has not yet read, oldest first. Another world gives none.
    pub fn read<'a>(&'a mut self, world: &'a World) -> Unread<'a, E> {
        match world.events.ids.get(&TypeId::of::<E>()) {
            Some(index) => {
                // SAFETY: the invariant. A job that writes events never runs beside a `&World`.
                unsafe { &*world.events.log(&EventId(*index, PhantomData)) }.read(&self.cursor)
            }
            None => Unread {
                items: vec_deque::Iter::default(),
                position: 0,
                cursor: &self.cursor.next,
            },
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
    pub fn send<E: Event>(&mut self, event: E) {
        let log = self.events.log_mut();
        log.trim();
        log.push(event);
    }

    /// A reader for the host.
    ///
    /// Like a new system, it starts with the events that were sent since a solver last finished a
    /// run, unless other readers have all passed them.
    pub fn event_reader<E: Event>(&mut self) -> EventCursor<E> {
        EventCursor {
            cursor: self.events.log_mut::<E>().subscribe(),
            event: PhantomData,
        }
    }
}

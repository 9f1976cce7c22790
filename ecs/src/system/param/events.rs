//! `EventWriter` and `EventReader`.

use core::any::TypeId;
use core::fmt;
use std::sync::Arc;

use super::{Param, ParamError, Run, Setup, Visit, batch_of, detach};
use crate::meta::system::Access;
use crate::meta::term::Mode;
use crate::system::context::Context;
use crate::system::effects::{Buffers, Effect, EffectId, Split};
use crate::world::buffers::Shrink;
use crate::world::cursor::Cursor;
use crate::world::event::{Event, EventId};
use crate::world::log::Log;

/// A parameter that sends events. It conflicts with the other writers of its type, and with its
/// readers in other systems.
///
/// The events arrive when the function ends, and those of a per-entity system in row order. So a
/// system that also reads them does so on its next run.
#[doc(alias("MessageWriter"))]
pub struct EventWriter<'w, E>(&'w mut Vec<E>);

impl<E: Event> EventWriter<'_, E> {
    /// Sends `event` to every reader.
    #[doc(alias("write", "emit"))]
    #[inline]
    pub fn send(&mut self, event: E) {
        self.0.push(event);
    }

    /// Sends each of `events`, in order.
    #[doc(alias("write_batch"))]
    #[inline]
    pub fn send_batch(&mut self, events: impl IntoIterator<Item = E>) {
        self.0.extend(events);
    }
}

impl<E> fmt::Debug for EventWriter<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventWriter").finish_non_exhaustive()
    }
}

/// The events that each batch has sent.
pub struct Outbox<E> {
    log: EventId<E>,
    events: Buffers<Vec<E>>,
    is_read_meanwhile: bool,
}

/// Whether `access` holds a reader and a writer of this event at once.
fn reads_while_sending(access: &Access, event: TypeId) -> bool {
    let has = |access: &Access, wanted: Mode| {
        let mut found = false;
        access.for_each_leaf(&mut |leaf| {
            if let Access::Event(data, mode) = *leaf {
                found |= data.ty.id == event && mode == wanted;
            } else if let Access::Inbox(data) = *leaf {
                found |= data.ty.id == event && Mode::Read == wanted;
            }
        });
        found
    };
    let (Access::All(members, ..) | Access::OneOf(members)) = *access else {
        return false;
    };
    let with = |mode| (0..members.len()).filter(move |it| has(&members[*it], mode));
    let are_apart = with(Mode::Write).any(|writer| with(Mode::Read).any(|it| it != writer));
    matches!(access, Access::All(..)) && are_apart
        || members.iter().any(|it| reads_while_sending(it, event))
}

impl<E: Event> Shrink for Outbox<E> {
    fn shrink_to_fit(&mut self) {
        self.events = Buffers::default();
    }
}

impl<E: Event> Effect for Outbox<E> {
    fn must_wait(&self) -> bool {
        self.is_read_meanwhile
    }

    fn split(&mut self, split: Split) {
        self.events.set_count(split.overlapping());
    }

    unsafe fn flush(&mut self, context: Context) {
        // SAFETY: the context grants the write to the log, and the items that read it have ended.
        let send = |events: &mut _| unsafe { &mut *context.world.log(&self.log) }.append(events);
        self.events.drain(Vec::len, send);
    }
}

// SAFETY: an item is one of the function's own buffers. `ACCESS` states the write that empties it.
unsafe impl<E: Event> Param for EventWriter<'_, E> {
    const ACCESS: Access = Access::Event(E::DATA, Mode::Write);
    type Terms = ();
    type State = EffectId<Outbox<E>>;
    type Lease = *const Outbox<E>;
    type Item<'a> = EventWriter<'a, E>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        let params = Access::All(setup.function.params, &[]);
        let outbox = Outbox {
            log: setup.world.events.id(),
            events: Buffers::default(),
            is_read_meanwhile: reads_while_sending(&params, TypeId::of::<E>()),
        };
        setup.meta.effects.add(setup.world, outbox)
    }

    #[inline]
    unsafe fn lease(id: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        Ok(run.meta.effects.get(id))
    }

    #[inline(always)]
    unsafe fn item<'a>(outbox: Self::Lease, visit: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        // SAFETY: the buffers outlast the lease, and change only while no item is in use. Items of one
        // batch come in turn, and batches overlap only if each has a buffer of its own.
        EventWriter(unsafe { &mut *(*outbox).events.of(batch_of(&visit)) })
    }
}

/// Makes the function a reader of `E`.
pub(super) fn subscribe<E: Event>(setup: &mut Setup<'_>) -> (EventId<E>, Arc<Cursor>) {
    let events = &mut setup.world.events;
    let cursor = events.log_mut::<E>().subscribe(Some(setup.system));
    setup.meta.cursors.push(cursor.clone());
    (events.id(), cursor)
}

/// A parameter that receives each event once, however seldom its system runs.
///
/// A system that is disabled, or under a false `when`, misses what is sent meanwhile. What was
/// already waiting for it stays.
///
/// ```
/// # use ecs::prelude::*;
/// #[event] struct Died(Entity);
/// #[resource(default)] #[derive(Default)] struct Score(usize);
///
/// #[system]
/// fn score(mut died: EventReader<Died>, mut score: ResMut<Score>) {
///     score.0 += died.read().count();
/// }
/// ```
#[doc(alias("MessageReader"))]
pub struct EventReader<'w, E> {
    log: &'w Log<E>,
    cursor: &'w Cursor,
}

/// The methods of a parameter that has a `log` of `$Item`s and a `cursor` in it.
macro_rules! reader_methods {
    ($name:ident<$T:ident: $Bound:path> reads $items:literal: $Item:ty) => {
        impl<$T: $Bound> $name<'_, $T> {
            #[doc = concat!("The ", $items, " that this system has not yet read, in the order in which")]
            /// they were reported. Those that the iterator does not yield arrive again on the next run.
            #[inline]
            pub fn read(&mut self) -> $crate::world::log::Unread<'_, $Item> {
                self.log.read(self.cursor)
            }
        }

        $crate::system::param::events::backlog_methods!($name<$T: $Bound> reads $items);
    };
}
pub(crate) use reader_methods;

/// Those of the methods that do not name the type of the items.
macro_rules! backlog_methods {
    ($name:ident<$T:ident: $Bound:path> reads $items:literal) => {
        impl<$T: $Bound> $name<'_, $T> {
            #[doc = concat!("The number of unread ", $items, ".")]
            pub fn len(&self) -> usize {
                self.log.read(self.cursor).len()
            }

            #[doc = concat!("Whether there are no unread ", $items, ".")]
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            #[doc = concat!("Counts all ", $items, " so far as read.")]
            pub fn clear(&mut self) {
                self.cursor.clear();
            }
        }

        impl<$T: $Bound> core::fmt::Debug for $name<'_, $T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($name))
                    .field("unread", &self.len())
                    .finish()
            }
        }
    };
}
pub(crate) use backlog_methods;

reader_methods!(EventReader<E: Event> reads "events": E);

// SAFETY: `ACCESS` states the borrow.
unsafe impl<E: Event> Param for EventReader<'_, E> {
    const ACCESS: Access = Access::Event(E::DATA, Mode::Read);
    type Terms = ();
    type State = (EventId<E>, Arc<Cursor>);
    type Lease = (&'static Log<E>, &'static Cursor);
    type Item<'a> = EventReader<'a, E>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        subscribe(setup)
    }

    #[inline]
    unsafe fn lease((id, cursor): &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        // SAFETY: the function is running, and its run grants the read of the log. The state keeps the
        // cursor alive for as long as the lease.
        Ok(unsafe { (&*run.world().log(id), detach(&**cursor)) })
    }

    #[inline(always)]
    unsafe fn item<'a>((log, cursor): Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        EventReader { log, cursor }
    }
}

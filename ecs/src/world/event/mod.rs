//! Events, and the log of each type.

pub(super) mod saved;

use core::any::{Any, TypeId, type_name};
use core::marker::PhantomData;

use super::log::saved::{ReaderIds, RestoredReaders, SavedLog};
use super::log::{DEFAULT_MAX_BACKLOG, Log};
use crate::error::Failure;
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::keyed::Keyed;
use crate::meta::saved_name::Awaited;
use crate::meta::type_info::TypeInfo;
use crate::storage::TypeMap;
use crate::storage::blob_vec::BlobVec;
use crate::storage::cell::PlanCell;
use crate::storage::value_runs::ValueRuns;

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
#[doc(alias = "Message")]
pub unsafe trait Event: Keyed + Send + Sync + Sized {
    #[doc(hidden)]
    const DATA: &'static Data;
    #[doc(hidden)]
    const VALUE: &'static TypeInfo;
    #[doc(hidden)]
    const MAX_BACKLOG: usize = DEFAULT_MAX_BACKLOG;
}

/// All that a world needs to know of an event type.
pub(crate) struct EventInfo {
    pub(crate) value: &'static TypeInfo,
    add_log: fn(&mut Events),
}

/// The description of the event `E`, for the layers that do not know its type.
pub fn describe_event<E: Event>() -> &'static (dyn Any + Send + Sync) {
    EventInfo::of::<E>()
}

impl EventInfo {
    fn of<E: Event>() -> &'static Self {
        &const {
            Self {
                value: E::VALUE,
                add_log: |events| _ = events.id::<E>(),
            }
        }
    }
}

/// An event with a `#[target]` field, which an [`Inbox`](crate::Inbox) delivers to that entity.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not an event with a target, so an `Inbox` cannot deliver it",
    label = "has no target",
    note = "write `#[event]` on its definition, and `#[target]` on the `Entity` field that it is addressed to",
    note = "to receive all events of a type, take an `EventReader`"
)]
pub trait Addressed: Event {
    /// The entity that the event is for.
    fn target(&self) -> Entity;
}

/// What a `#[target]` field may be.
#[diagnostic::on_unimplemented(
    message = "[ECS13] the `#[target]` of an event is an `Entity`, and this field has the type `{Self}`",
    label = "not an `Entity`",
    note = "mark the field that holds the id of the entity which gets the event"
)]
pub trait Address {
    /// The id.
    fn entity(&self) -> Entity;
}

#[diagnostic::do_not_recommend]
impl Address for Entity {
    #[inline(always)]
    fn entity(&self) -> Entity {
        *self
    }
}

/// The log of one event type.
pub(crate) trait AnyLog: Any + Send + Sync {
    fn end_run(&mut self);
    fn end_frame(&mut self, failures: &mut Vec<Failure>);
    fn report_unheard(&mut self, failures: &mut Vec<Failure>);
    fn shrink_to_fit(&mut self);
    fn info(&self) -> &'static EventInfo;
    /// All events, or those that concern these readers.
    fn values(&self, only_for: Option<&ReaderIds>) -> ValueRuns<'_>;
    fn save(&self, readers: &ReaderIds) -> SavedLog;
    fn restore(
        &mut self,
        saved: SavedLog,
        items: BlobVec,
        readers: &mut RestoredReaders,
    ) -> Box<dyn Any>;
}

impl<E: Event> AnyLog for Log<E> {
    fn end_run(&mut self) {
        Log::end_run(self);
    }

    fn end_frame(&mut self, failures: &mut Vec<Failure>) {
        Log::end_frame(self, type_name::<E>(), E::MAX_BACKLOG, failures);
    }

    fn report_unheard(&mut self, failures: &mut Vec<Failure>) {
        Log::report_unheard(self, type_name::<E>(), E::MAX_BACKLOG, failures);
    }

    fn shrink_to_fit(&mut self) {
        Log::shrink_to_fit(self);
    }

    fn info(&self) -> &'static EventInfo {
        EventInfo::of::<E>()
    }

    fn values(&self, only_for: Option<&ReaderIds>) -> ValueRuns<'_> {
        ValueRuns::of_slices(
            E::VALUE,
            only_for.map_or(self.items(), |it| self.items_for(it)),
        )
    }

    fn save(&self, readers: &ReaderIds) -> SavedLog {
        Log::save(self, readers)
    }

    fn restore(
        &mut self,
        saved: SavedLog,
        items: BlobVec,
        readers: &mut RestoredReaders,
    ) -> Box<dyn Any> {
        Box::new(Log::restore(self, saved, items.into_vec(), readers))
    }
}

/// An event type's number in one world.
pub struct EventId<E>(usize, PhantomData<fn() -> E>);

/// Invariant: the log at an `EventId<E>` is a `Log<E>`.
#[derive(Default)]
pub(crate) struct Events {
    logs: Vec<Box<PlanCell<dyn AnyLog>>>,
    ids: TypeMap<usize>,
    /// Empty logs that a load has brought, with the readers that wait in them.
    awaited: Awaited<Log<()>>,
}

impl Events {
    pub(crate) fn id<E: Event>(&mut self) -> EventId<E> {
        let index = *self.ids.entry(TypeId::of::<E>()).or_insert_with(|| {
            let log = self.awaited.take(E::DATA.ty).unwrap_or_default();
            self.logs.push(Box::new(PlanCell::new(log.retype::<E>())));
            self.logs.len() - 1
        });
        EventId(index, PhantomData)
    }

    pub(super) fn find<E: Event>(&self) -> Option<EventId<E>> {
        Some(EventId(*self.ids.get(&TypeId::of::<E>())?, PhantomData))
    }

    /// The address of a log, given an id of this world.
    #[inline]
    pub(crate) fn log<E: Event>(&self, id: &EventId<E>) -> *mut Log<E> {
        self.logs[id.0].as_ptr().cast()
    }

    pub(crate) fn log_mut<E: Event>(&mut self) -> &mut Log<E> {
        let id = self.id::<E>();
        // SAFETY: the log at this id is a `Log<E>`, and `&mut self` bars other borrows.
        unsafe { &mut *self.log(&id) }
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyLog> {
        self.logs.iter_mut().map(|log| log.get_mut())
    }
}

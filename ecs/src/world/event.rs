//! Events, and the log of each type.

use core::any::{Any, TypeId, type_name};
use core::marker::PhantomData;

use super::log::{DEFAULT_MAX_BACKLOG, Log, SavedLog};
use crate::error::{Error, Failure};
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::keyed::Keyed;
use crate::meta::type_info::TypeInfo;
use crate::storage::TypeMap;
use crate::storage::blob_vec::BlobVec;
use crate::storage::cell::PlanCell;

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
    fn save(&self) -> Result<SavedLog<BlobVec>, Error>;
    fn restore(&mut self, saved: Option<SavedLog<BlobVec>>) -> Box<dyn Any>;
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

    fn save(&self) -> Result<SavedLog<BlobVec>, Error> {
        let (saved, items) = Log::save(self, |items| BlobVec::of(E::VALUE, items)).split();
        Ok(saved.with_items(items?))
    }

    fn restore(&mut self, saved: Option<SavedLog<BlobVec>>) -> Box<dyn Any> {
        let saved = saved.map(SavedLog::split);
        let typed = saved.map(|(saved, items)| saved.with_items(items.into_vec()));
        Box::new(Log::restore(self, typed.unwrap_or_default()))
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

    /// # Safety
    /// Nothing sends events.
    pub(super) unsafe fn save(&self) -> Result<Vec<SavedLog<BlobVec>>, Error> {
        // SAFETY: the caller keeps senders away from every log.
        self.logs
            .iter()
            .map(|log| unsafe { log.read() }.save())
            .collect()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyLog> {
        self.logs.iter_mut().map(|log| log.get_mut())
    }
}

//! The log of the entities that lost one component.

use core::any::{Any, TypeId};
use std::sync::Arc;

use super::World;
use super::cell::UnsafeWorldCell;
use super::cursor::Cursor;
use super::log::{DEFAULT_MAX_BACKLOG, Log, SavedLog};
use super::observer::{Observer, ObserverId};
use super::saved::Saved;
use crate::error::{Error, Failure};
use crate::meta::entity::Entity;
use crate::meta::key::Type;
use crate::meta::type_info::TypeInfo;
use crate::storage::{ComponentId, Storage, TypeMap};

struct Removals {
    component: TypeId,
    name: &'static str,
    log: Log<Entity>,
}

impl Saved for SavedLog<Vec<Entity>> {
    fn revive(&self) -> Box<dyn Any> {
        Box::new(self.clone())
    }
}

impl Observer for Removals {
    fn wants(&self, component: &TypeInfo) -> bool {
        component.id() == self.component
    }

    fn wants_losses(&self) -> bool {
        true
    }

    fn note(&mut self, _: Entity, _: Option<ComponentId>) {}

    fn note_loss(&mut self, entity: Entity) {
        if self.log.has_readers() {
            self.log.push(entity);
        }
    }

    fn save(&self) -> Result<Option<Box<dyn Saved>>, Error> {
        Ok(Some(Box::new(self.log.save(|parts| parts.concat()))))
    }

    fn restore(&mut self, revived: Option<Box<dyn Any>>, _: &Storage) -> Box<dyn Any> {
        let saved = revived.map(|it| *it.downcast().expect("a log gets what it saved"));
        Box::new(self.log.restore(saved.unwrap_or_default()))
    }

    fn end_run(&mut self) {
        self.log.end_run();
    }

    fn end_frame(&mut self, failures: &mut Vec<Failure>) {
        self.log.end_frame(self.name, DEFAULT_MAX_BACKLOG, failures);
    }
}

/// The observer of each component type that has ever had a reader.
#[derive(Default)]
struct RemovalLogs(TypeMap<ObserverId>);

/// One function's place in the log of one component. It is used with one world only.
pub struct RemovalReader {
    observer: ObserverId,
    pub(crate) cursor: Arc<Cursor>,
}

const IS_LOG: &str = "the observer was added as a log of removals";

impl RemovalReader {
    /// A reader of the losses of `T` from now on. Earlier ones would depend on who else reads.
    pub(crate) fn new<T: 'static>(world: &mut World, system: &'static Type) -> Self {
        let component = TypeId::of::<T>();
        let known = world.extensions.get::<RemovalLogs>();
        let known = known.and_then(|logs| logs.0.get(&component).copied());
        let observer = known.unwrap_or_else(|| {
            let (name, log) = (core::any::type_name::<T>(), Log::default());
            let observer = world.observe(Removals {
                component,
                name,
                log,
            });
            let logs = world.extensions.get_or_insert_with(RemovalLogs::default);
            logs.0.insert(component, observer);
            observer
        });
        let removals: &mut dyn Any = world.observers.get_mut(observer);
        let removals: &mut Removals = removals.downcast_mut().expect(IS_LOG);
        let cursor = removals.log.subscribe(Some(system));
        cursor.clear();
        cursor.keep();
        Self { observer, cursor }
    }

    #[inline]
    pub(crate) fn log<'w>(&self, world: UnsafeWorldCell<'w>) -> &'w Log<Entity> {
        // SAFETY: this observer is borrowed mutably only through `&mut World`.
        let removals: &dyn Any = unsafe { world.observers().cell(self.observer).read() };
        &removals.downcast_ref::<Removals>().expect(IS_LOG).log
    }
}

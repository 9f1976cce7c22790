//! The log of the entities that lost one component.

use core::any::Any;
use std::sync::Arc;

use super::World;
use super::cell::UnsafeWorldCell;
use super::cursor::Cursor;
use super::log::saved::{ReaderIds, RestoredReaders, SavedLog};
use super::log::{DEFAULT_MAX_BACKLOG, Log};
use super::observer::{Observer, ObserverId};
use crate::error::{Error, Failure};
use crate::meta::data::Namespace;
use crate::meta::entity::Entity;
use crate::meta::key::Type;
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::Saver;
use crate::storage::{ComponentId, Storage};

/// The most components whose removals a save may have readers for.
const MOST_LOGS: usize = 4096;

struct Removals {
    /// It is text after a load that did not know the type, until a reader names that.
    component: SavedName,
    name: &'static str,
    log: Log<Entity>,
}

impl Observer for Removals {
    fn wants(&self, component: &TypeInfo) -> bool {
        self.component.is(component.data.ty)
    }

    fn wants_losses(&self) -> bool {
        true
    }

    fn note(&mut self, _: Entity, _: Option<ComponentId>) {}

    fn note_loss(&mut self, entity: Entity) {
        self.log.push_if_read(|| entity);
    }

    fn shrink_to_fit(&mut self, _: &Storage) {
        self.log.shrink_to_fit();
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
struct RemovalLogs(Vec<ObserverId>);

/// The log of one component, as a snapshot or a save holds it.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SavedRemovals {
    name: SavedName,
    entities: Vec<Entity>,
    log: SavedLog,
}

const IS_LOG: &str = "the observer was added as a log of removals";

impl SavedRemovals {
    pub(super) fn revive(mut all: Vec<Self>, loader: &Loader<'_>) -> Result<Vec<Self>, Error> {
        check(all.len() <= MOST_LOGS, "it has too many logs of removals")?;
        for saved in &mut all {
            saved.log.check(saved.entities.len())?;
            if let Some(data) = loader.find(Namespace::Component, &saved.name) {
                saved.name = SavedName::Data(data);
            }
        }
        Ok(all)
    }
}

impl World {
    fn removal_logs(&self) -> &[ObserverId] {
        self.extensions.get::<RemovalLogs>().map_or(&[], |it| &it.0)
    }

    fn removals_mut(&mut self, observer: ObserverId) -> &mut Removals {
        let removals: &mut dyn Any = self.observers.get_mut(observer);
        removals.downcast_mut().expect(IS_LOG)
    }

    /// The log of `component`, which the world keeps from now on.
    fn removal_log(&mut self, component: SavedName) -> ObserverId {
        let is_it = |observer: &&ObserverId| match (
            &removals(self.as_shared_cell(), **observer).component,
            &component,
        ) {
            (SavedName::Data(data), name) | (name, SavedName::Data(data)) => name.is(data.ty),
            (own, name) => own.text() == name.text(),
        };
        self.removal_logs()
            .iter()
            .find(is_it)
            .copied()
            .unwrap_or_else(|| {
                let observer = self.observe(Removals {
                    component,
                    name: "a component",
                    log: Log::default(),
                });
                (self.extensions.get_or_insert_with(RemovalLogs::default).0).push(observer);
                observer
            })
    }

    pub(super) fn save_removals(
        &self,
        saver: &Saver<'_>,
        readers: &ReaderIds,
    ) -> Vec<SavedRemovals> {
        let all = self
            .removal_logs()
            .iter()
            .map(|it| removals(self.as_shared_cell(), *it));
        let all = all.map(|it| match &it.component {
            SavedName::Data(data) => (saver.name(data), &it.log),
            name => (name.clone(), &it.log),
        });
        let all = saver
            .in_order(all)
            .into_iter()
            .map(|(name, log)| SavedRemovals {
                name,
                entities: log.items().concat(),
                log: log.save(readers),
            });
        all.filter(|it| !it.log.is_blank()).collect()
    }

    pub(super) fn restore_removals(
        &mut self,
        saved: Vec<SavedRemovals>,
        readers: &mut RestoredReaders,
    ) {
        let mut saved: Vec<_> = saved
            .into_iter()
            .map(|it| (self.removal_log(it.name), it.log, it.entities))
            .collect();
        for observer in self.removal_logs().to_vec() {
            let own = saved.iter_mut().find(|(it, ..)| *it == observer);
            let (log, entities) = own
                .map(|(_, log, it)| (core::mem::take(log), core::mem::take(it)))
                .unwrap_or_default();
            self.removals_mut(observer)
                .log
                .restore(log, entities, readers);
        }
    }
}

#[inline]
fn removals(world: UnsafeWorldCell<'_>, observer: ObserverId) -> &Removals {
    // SAFETY: this observer is borrowed mutably only through `&mut World`.
    let removals: &dyn Any = unsafe { world.observers().cell(observer).read() };
    removals.downcast_ref().expect(IS_LOG)
}

/// One function's place in the log of one component. It is used with one world only.
pub struct RemovalReader {
    observer: ObserverId,
    pub(crate) cursor: Arc<Cursor>,
}

impl RemovalReader {
    /// A reader of the losses of `component` from now on. Earlier ones would depend on who else reads.
    pub(crate) fn new(
        world: &mut World,
        component: &'static TypeInfo,
        system: &'static Type,
    ) -> Self {
        let data = component.data;
        let observer = world.removal_log(SavedName::Data(data));
        let removals = world.removals_mut(observer);
        (removals.component, removals.name) = (SavedName::Data(data), (component.name)());
        let cursor = removals.log.subscribe(Some(system));
        cursor.clear();
        cursor.keep();
        Self { observer, cursor }
    }

    #[inline]
    pub(crate) fn log<'w>(&self, world: UnsafeWorldCell<'w>) -> &'w Log<Entity> {
        &removals(world, self.observer).log
    }
}

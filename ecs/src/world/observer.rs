//! How the layers above learn of structural changes.

use core::any::{Any, TypeId};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Failure};
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::storage::cell::PlanCell;
use crate::storage::{ComponentId, Storage};

/// State that the world keeps for a higher layer, and tells of the changes that it asks for.
///
/// A note comes before its change, which a panic may then prevent. So an observer takes it as a
/// reason to look at the entity later, and not as a fact.
pub(crate) trait Observer: Any + Send + Sync {
    /// Whether to note each insertion, replacement and removal of this component.
    fn wants(&self, component: &TypeInfo) -> bool;

    /// Whether to note every spawn and despawn, with no component.
    fn wants_entities(&self) -> bool {
        false
    }

    /// Whether it has a use for [`note_loss`](Self::note_loss).
    fn wants_losses(&self) -> bool {
        false
    }

    fn note(&mut self, entity: Entity, component: Option<ComponentId>);

    /// Learns that `entity` loses a component that it wants, by removal or despawn. This note is a fact:
    /// it comes after the hooks, when nothing can prevent the change.
    fn note_loss(&mut self, _: Entity) {}

    /// Acts on the notes, when a solver starts a run or has changed the world's structure. It fails only
    /// if its type, or a contract that the type implements, is among those `asked` for.
    fn settle(&mut self, _: &Storage, _asked: &[TypeId]) -> Result<(), Error> {
        Ok(())
    }

    /// Learns of a restore, which sends no notes.
    fn follow_restore(&mut self) {}

    /// Called when a solver or `run_system` has finished a run.
    fn end_run(&mut self) {}

    /// Called between two [frames](super::frames::FrameCount), to limit the backlogs of its readers.
    fn end_frame(&mut self, _: &mut Vec<Failure>) {}

    /// Gives back the memory that it does not need.
    fn shrink_to_fit(&mut self, storage: &Storage);
}

/// An observer's number in one world, which it keeps until its [`Owner`] is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ObserverId(usize);

/// Keeps an observer in its world. Once this is dropped, the world drops the observer before its next note.
pub(crate) struct Owner {
    pub(crate) id: ObserverId,
    abandoned: Arc<Abandoned>,
}

/// The observers of one world whose owners are gone.
#[derive(Default)]
struct Abandoned {
    any: AtomicBool,
    ids: Mutex<Vec<ObserverId>>,
}

impl Abandoned {
    fn ids(&self) -> MutexGuard<'_, Vec<ObserverId>> {
        self.ids.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.abandoned.ids().push(self.id);
        self.abandoned.any.store(true, Relaxed);
    }
}

#[derive(Default)]
pub(crate) struct Observers {
    abandoned: Arc<Abandoned>,
    all: Vec<Option<Box<PlanCell<dyn Observer>>>>,
    by_component: Vec<Vec<ObserverId>>,
    of_entities: Vec<ObserverId>,
    wants_losses: bool,
}

impl Observers {
    /// Adds an observer that wants these of the known components.
    pub(super) fn add<O: Observer>(&mut self, observer: O, wanted: &[ComponentId]) -> ObserverId {
        self.drop_abandoned();
        let vacant = self.all.iter().position(Option::is_none);
        let id = ObserverId(vacant.unwrap_or(self.all.len()));
        if vacant.is_none() {
            self.all.push(None);
        }
        for component in wanted {
            self.by_component[component.index()].push(id);
        }
        if observer.wants_entities() {
            self.of_entities.push(id);
        }
        self.wants_losses |= observer.wants_losses();
        self.all[id.0] = Some(Box::new(PlanCell::new(observer)));
        id
    }

    /// Ties an observer, which would else stay for as long as the world does, to the result.
    pub(super) fn owner_of(&self, id: ObserverId) -> Owner {
        let abandoned = self.abandoned.clone();
        Owner { id, abandoned }
    }

    /// Learns of a new component type, and tells whether any observer wants it.
    pub(super) fn introduce(&mut self, component: ComponentId, ty: &TypeInfo) -> bool {
        debug_assert_eq!(component.index(), self.by_component.len());
        let wanting: Vec<_> = self
            .iter_mut()
            .filter(|(_, it)| it.wants(ty))
            .map(|(id, _)| id)
            .collect();
        self.by_component.push(wanting);
        !self.by_component[component.index()].is_empty()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (ObserverId, &mut dyn Observer)> {
        self.drop_abandoned();
        self.all
            .iter_mut()
            .enumerate()
            .filter_map(|(id, it)| Some((ObserverId(id), it.as_mut()?.get_mut())))
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: ObserverId) -> &mut dyn Observer {
        let cell = self.all[id.0].as_deref_mut();
        cell.expect("an observer stays while its owner does")
            .get_mut()
    }

    #[inline]
    pub(crate) fn cell(&self, id: ObserverId) -> &PlanCell<dyn Observer> {
        self.all[id.0]
            .as_deref()
            .expect("an observer stays while its owner does")
    }

    #[inline]
    pub(super) fn any_wants_entities(&self) -> bool {
        !self.of_entities.is_empty()
    }

    #[inline]
    pub(super) fn any_wants_losses(&self) -> bool {
        self.wants_losses
    }

    #[inline]
    pub(super) fn note_entity(&mut self, entity: Entity) {
        if self.any_wants_entities() {
            self.drop_abandoned();
        }
        for id in &self.of_entities {
            if let Some(observer) = &mut self.all[id.0] {
                observer.get_mut().note(entity, None);
            }
        }
    }

    pub(super) fn note(&mut self, entity: Entity, component: ComponentId) {
        self.drop_abandoned();
        for id in &self.by_component[component.index()] {
            if let Some(observer) = &mut self.all[id.0] {
                observer.get_mut().note(entity, Some(component));
            }
        }
    }

    pub(super) fn note_losses(&mut self, entity: Entity, lost: impl Iterator<Item = ComponentId>) {
        for id in lost.flat_map(|component| &self.by_component[component.index()]) {
            if let Some(observer) = &mut self.all[id.0] {
                observer.get_mut().note_loss(entity);
            }
        }
    }

    pub(super) fn shrink_to_fit(&mut self, storage: &Storage) {
        self.iter_mut()
            .for_each(|(_, it)| it.shrink_to_fit(storage));
        self.all.shrink_to_fit();
    }

    #[inline]
    fn drop_abandoned(&mut self) {
        #[cold]
        fn drop_them(observers: &mut Observers) {
            let Observers { abandoned, all, .. } = observers;
            let mut ids = abandoned.ids();
            abandoned.any.store(false, Relaxed);
            core::mem::take(&mut *ids)
                .into_iter()
                .for_each(|id| all[id.0] = None);
            for list in (observers.by_component.iter_mut()).chain([&mut observers.of_entities]) {
                list.retain(|id| all[id.0].is_some());
            }
            while all.pop_if(|it| it.is_none()).is_some() {}
        }
        if self.abandoned.any.load(Relaxed) {
            drop_them(self);
        }
    }
}

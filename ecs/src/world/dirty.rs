//! Which entities may have started or stopped matching a query.

use core::any::{Any, TypeId};
use std::sync::{Mutex, PoisonError};

use super::World;
use super::cell::UnsafeWorldCell;
use super::observer::{Observer, Owner};
use super::structure::disable::Disabled;
use crate::meta::entity::Entity;
use crate::meta::term::Term;
use crate::meta::type_info::TypeInfo;
use crate::storage::{ComponentId, Storage};

/// The entities on which a component that some terms name came, went or was replaced.
pub(crate) struct DirtyList(Owner);

struct Noted {
    /// `None` when they were too many to list, and every entity must be looked at.
    list: Option<Vec<Entity>>,
    limit: usize,
}

struct DirtyObserver {
    named: Vec<TypeId>,
    /// Whether the terms match an entity that has none of the named types.
    admits_empty: bool,
    noted: Mutex<Noted>,
}

impl Observer for DirtyObserver {
    fn wants(&self, component: &TypeInfo) -> bool {
        self.named.iter().any(|ty| component.answers_to(*ty))
    }

    fn wants_entities(&self) -> bool {
        self.admits_empty
    }

    fn note(&mut self, entity: Entity, _: Option<ComponentId>) {
        let Noted { list, limit } = self.noted.get_mut().unwrap_or_else(PoisonError::into_inner);
        list.take_if(|list| list.len() >= *limit);
        // One spawn or despawn brings a note for each component.
        if let Some(list) = list.as_mut().filter(|it| it.last() != Some(&entity)) {
            list.push(entity);
        }
    }

    fn follow_restore(&mut self) {
        let noted = self.noted.get_mut().unwrap_or_else(PoisonError::into_inner);
        noted.list = None;
    }

    fn shrink_to_fit(&mut self, storage: &Storage) {
        let Noted { list, limit } = self.noted.get_mut().unwrap_or_else(PoisonError::into_inner);
        *limit = most_listed(storage);
        list.take_if(|list| list.len() >= *limit);
        list.iter_mut().for_each(Vec::shrink_to_fit);
    }
}

/// Beyond this many notes, a look at every entity costs less.
fn most_listed(storage: &Storage) -> usize {
    4 * storage.entities.len() + 4096
}

impl DirtyList {
    /// A list for the query that has all of `terms`. It is used with `world` only.
    pub(crate) fn new(world: &mut World, terms: &[Term]) -> Self {
        let mut named = vec![TypeId::of::<Disabled>()];
        for term in terms {
            term.for_each_leaf(&mut |leaf| named.extend(leaf.data().map(|data| data.ty.id)));
        }
        let observer = world.observe(DirtyObserver {
            named,
            admits_empty: terms.iter().all(Term::admits_empty),
            noted: Mutex::new(Noted {
                list: None,
                limit: 0,
            }),
        });
        Self(world.observers.owner_of(observer))
    }

    /// Moves the entities into `dirty`, some perhaps several times. Gives `false` if any entity may
    /// have changed: at first, after a restore, and when there were too many to list.
    pub(crate) fn drain_into(&self, world: UnsafeWorldCell<'_>, dirty: &mut Vec<Entity>) -> bool {
        // SAFETY: this observer is borrowed mutably only through `&mut World`.
        let observer: &dyn Any = unsafe { world.observers().cell(self.0.id).read() };
        let observer: &DirtyObserver = observer.downcast_ref().expect("the list has added it");
        let mut noted = (observer.noted.lock()).unwrap_or_else(PoisonError::into_inner);
        noted.limit = most_listed(world.storage());
        let is_complete = noted.list.is_some();
        dirty.append(noted.list.get_or_insert_default());
        is_complete
    }
}

//! `Entered` and `Left`: the net change in which entities pass a filter.

use core::any::{Any, TypeId};
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Param, ParamError, Run, Setup, Visit, detach};
use crate::meta::entity::Entity;
use crate::meta::system::Access;
use crate::meta::term::Term;
use crate::meta::type_info::TypeInfo;
use crate::query::dynamic::Filter;
use crate::query::filter::QueryFilter;
use crate::storage::paged::Paged;
use crate::storage::{ComponentId, Storage};
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;
use crate::world::observer::{Observer, ObserverId};
use crate::world::structure::disable::Disabled;

/// The entities whose structure changed since a tracker was last updated.
struct DirtyList {
    /// `None` when they were too many to list, and every entity must be looked at.
    list: Option<Vec<Entity>>,
    limit: usize,
}

/// The observer that fills the dirty list of one [`Tracker`].
pub(crate) struct MembershipObserver {
    named: Vec<TypeId>,
    /// Whether the filter passes an entity that has none of the named types.
    admits_empty: bool,
    dirty: Mutex<DirtyList>,
    owner: Weak<()>,
}

impl Observer for MembershipObserver {
    fn wants(&self, component: &TypeInfo) -> bool {
        self.named.iter().any(|ty| component.answers_to(*ty))
    }

    fn wants_entities(&self) -> bool {
        self.admits_empty
    }

    fn note(&mut self, entity: Entity, _: Option<ComponentId>) {
        let DirtyList { list, limit } =
            self.dirty.get_mut().unwrap_or_else(PoisonError::into_inner);
        list.take_if(|list| list.len() >= *limit);
        if let Some(list) = list {
            list.push(entity);
        }
    }

    fn restore(&mut self, _: Option<Box<dyn Any>>, _: &Storage) -> Box<dyn Any> {
        let dirty = self.dirty.get_mut().unwrap_or_else(PoisonError::into_inner);
        Box::new(dirty.list.take())
    }

    fn is_abandoned(&self) -> bool {
        self.owner.strong_count() == 0
    }
}

/// Which entities passed a filter when a function last ran, and how that differs from now.
pub(crate) struct Tracker {
    filter: Filter,
    observer: ObserverId,
    _owner: Arc<()>,
    /// The entities that passed, by entity index. A snapshot needs only this, since a restore marks
    /// every entity as dirty.
    pub(in crate::system) members: Paged<Option<Entity>>,
    /// `entered` and `left` are sorted, so they do not depend on how the change was found.
    entered: Vec<Entity>,
    left: Vec<Entity>,
    dirty: Vec<Entity>,
}

impl Tracker {
    fn new(world: &mut World, term: Term) -> Self {
        let (filter, owner) = (Filter::of(term), Arc::new(()));
        let mut named = vec![TypeId::of::<Disabled>()];
        term.for_each_leaf(&mut |leaf| named.extend(leaf.data().map(|data| data.ty.id)));
        let observer = world.observe(MembershipObserver {
            named,
            admits_empty: filter.admits_empty(),
            dirty: Mutex::new(DirtyList {
                list: None,
                limit: 0,
            }),
            owner: Arc::downgrade(&owner),
        });
        Self {
            filter,
            observer,
            _owner: owner,
            members: Paged::default(),
            entered: Vec::new(),
            left: Vec::new(),
            dirty: Vec::new(),
        }
    }

    /// Works out what entered and left since the last [`commit`](Self::commit).
    pub(in crate::system) fn update(&mut self, world: UnsafeWorldCell<'_>) {
        let storage = world.storage();
        // SAFETY: this observer is borrowed mutably only through `&mut World`.
        let observer: &dyn Any = unsafe { world.observers().cell(self.observer).read() };
        let observer = observer
            .downcast_ref::<MembershipObserver>()
            .expect("the tracker registered this observer");
        let mut noted = observer
            .dirty
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        noted.limit = 4 * storage.entities.len() + 4096;
        self.dirty.append(&mut self.entered);
        self.dirty.append(&mut self.left);
        match &mut noted.list {
            Some(list) => self.dirty.append(list),
            None => {
                noted.list = Some(Vec::new());
                let members = self.members.iter().filter_map(|(_, member)| member);
                (self.dirty).extend(members.chain(self.filter.entities(storage)));
            }
        }
        self.dirty.sort_unstable();
        self.dirty.dedup();
        for entity in self.dirty.drain(..) {
            match (
                self.members.get(entity.index()) == Some(Some(entity)),
                self.filter.matches(storage, entity),
            ) {
                (false, true) => self.entered.push(entity),
                (true, false) => self.left.push(entity),
                _ => {}
            }
        }
    }

    pub(in crate::system) fn commit(&mut self) {
        for entity in self.left.drain(..) {
            *self.members.get_mut(entity.index()) = None;
        }
        for entity in self.entered.drain(..) {
            *self.members.get_mut(entity.index()) = Some(entity);
        }
    }
}

macro_rules! membership {
    ($(#[$doc:meta])* $name:ident, $list:ident) => {
        $(#[$doc])*
        pub struct $name<'w, F>(&'w [Entity], PhantomData<fn() -> F>);

        impl<'w, F> $name<'w, F> {
            /// The entities, lowest id first.
            pub fn read(
                &self,
            ) -> impl DoubleEndedIterator<Item = Entity>
                + ExactSizeIterator
                + FusedIterator
                + Clone
                + Default
                + fmt::Debug
                + 'w
                + use<'w, F> {
                self.0.iter().copied()
            }

            /// Whether there are none.
            pub fn is_empty(&self) -> bool {
                self.0.is_empty()
            }
        }

        impl<F> fmt::Debug for $name<'_, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.0).finish()
            }
        }

        // SAFETY: an item reads only a tracker in the function's own `SystemMeta`.
        unsafe impl<F: QueryFilter> Param for $name<'_, F> {
            const ACCESS: Access = Access::Membership(&F::TERM);
            type Terms = ();
            type State = usize;
            type Lease = &'static [Entity];
            type Item<'a> = $name<'a, F>;

            fn init(setup: &mut Setup<'_>) -> usize {
                setup.meta.trackers.push(Tracker::new(setup.world, F::TERM));
                setup.meta.trackers.len() - 1
            }

            unsafe fn lease(tracker: &mut usize, run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: a tracker changes only between runs.
                Ok(unsafe { detach(&run.meta.trackers[*tracker].$list[..]) })
            }

            unsafe fn item<'a>(entities: Self::Lease, _: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
                $name(entities, PhantomData)
            }
        }
    };
}

membership! {
    /// A parameter for the entities that pass the filter `F` now, and did not when this system last ran.
    ///
    /// On the first run those are all that pass. An entity that is enabled again enters again.
    #[doc(alias("OnAdd", "monitor"))]
    Entered, entered
}

membership! {
    /// A parameter for the entities that passed the filter `F` when this system last ran, and do not now.
    ///
    /// They may be despawned or disabled. One that came and went between two runs is not reported.
    #[doc(alias("RemovedComponents", "OnRemove", "monitor"))]
    Left, left
}

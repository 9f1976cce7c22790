//! `Entered` and `Left`: the net change in which entities pass a filter.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use std::sync::Arc;

use super::{Param, ParamError, Run, Setup, Visit, detach};
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::system::Access;
use crate::meta::term::Term;
use crate::query::dynamic::Filter;
use crate::query::filter::QueryFilter;
use crate::storage::cell::PlanCell;
use crate::storage::paged::Paged;
use crate::world::buffers::Shrink;
use crate::world::cell::UnsafeWorldCell;
use crate::world::dirty::DirtyList;
use crate::world::{World, WorldId};

/// The state of one `Entered` or `Left`.
pub(in crate::system) struct TrackerSlot {
    /// The types that the filter names.
    pub(in crate::system) named: Vec<&'static Data>,
    /// Used only in a run or with the world borrowed, since the world may shrink it.
    pub(in crate::system) tracker: Arc<PlanCell<Tracker>>,
    world: WorldId,
}

impl TrackerSlot {
    /// The entities that passed when the function last ran.
    pub(in crate::system) fn members(&self, world: &World) -> Vec<Entity> {
        assert!(self.world == world.id);
        // SAFETY: `&self` bars the function's runs, and the borrow of its world bars a shrink.
        let members = unsafe { self.tracker.read() }.members.iter();
        members.filter_map(|(_, member)| member).collect()
    }

    pub(in crate::system) fn set_members(&mut self, world: &World, members: Paged<Option<Entity>>) {
        assert!(self.world == world.id);
        // SAFETY: `&mut self` bars other uses by the function, and the borrow of its world bars a shrink.
        unsafe { self.tracker.write() }.members = members;
    }
}

/// Which entities passed a filter when a function last ran, and how that differs from now.
pub(crate) struct Tracker {
    filter: Filter,
    noted: DirtyList,
    /// The entities that passed, by entity index. A snapshot needs only this, since a restore marks
    /// every entity as dirty.
    members: Paged<Option<Entity>>,
    /// `entered` and `left` are sorted, so they do not depend on how the change was found.
    entered: Vec<Entity>,
    left: Vec<Entity>,
    dirty: Vec<Entity>,
}

impl Tracker {
    fn in_slot(world: &mut World, term: Term) -> TrackerSlot {
        let mut named = Vec::new();
        term.for_each_leaf(&mut |leaf| named.extend(leaf.data()));
        let tracker = Self {
            filter: Filter::of(term),
            noted: DirtyList::new(world, &[term]),
            members: Paged::default(),
            entered: Vec::new(),
            left: Vec::new(),
            dirty: Vec::new(),
        };
        TrackerSlot {
            named,
            tracker: world.shrinkable(tracker),
            world: world.id.clone(),
        }
    }

    /// Works out what entered and left since the last [`commit`](Self::commit).
    pub(in crate::system) fn update(&mut self, world: UnsafeWorldCell<'_>) {
        let storage = world.storage();
        self.dirty.append(&mut self.entered);
        self.dirty.append(&mut self.left);
        if !self.noted.drain_into(world, &mut self.dirty) {
            let members = self.members.iter().filter_map(|(_, member)| member);
            (self.dirty).extend(members.chain(self.filter.entities(storage)));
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

impl Shrink for Tracker {
    fn shrink_to_fit(&mut self) {
        self.members.shrink_to_fit();
        for list in [&mut self.entered, &mut self.left, &mut self.dirty] {
            list.shrink_to_fit();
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
                setup.meta.trackers.push(Tracker::in_slot(setup.world, F::TERM));
                setup.meta.trackers.len() - 1
            }

            unsafe fn lease(tracker: &mut usize, run: &Run) -> Result<Self::Lease, ParamError> {
                // SAFETY: a tracker changes only before and after the runs of its function.
                Ok(unsafe { detach(&run.meta.trackers[*tracker].tracker.read().$list[..]) })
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
    #[doc(alias("OnRemove", "monitor"))]
    Left, left
}

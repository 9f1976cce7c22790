//! `Entered` and `Left`: the net change in which entities pass a filter.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::{Param, ParamError, Run, Setup, Visit, detach};
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::system::Access;
use crate::meta::term::Term;
use crate::query::dynamic::Filter;
use crate::query::filter::QueryFilter;
use crate::storage::paged::Paged;
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;
use crate::world::dirty::DirtyList;

/// Which entities passed a filter when a function last ran, and how that differs from now.
pub(crate) struct Tracker {
    filter: Filter,
    /// The types that the filter names.
    pub(in crate::system) named: Vec<&'static Data>,
    noted: DirtyList,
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
        let mut named = Vec::new();
        term.for_each_leaf(&mut |leaf| named.extend(leaf.data()));
        Self {
            named,
            filter: Filter::of(term),
            noted: DirtyList::new(world, &[term]),
            members: Paged::default(),
            entered: Vec::new(),
            left: Vec::new(),
            dirty: Vec::new(),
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
    #[doc(alias("OnRemove", "monitor"))]
    Left, left
}

//! The world: entities, resources and events, and every change to them.

pub(crate) mod cell;
pub(crate) mod commands;
pub(crate) mod component;
pub(crate) mod cursor;
mod depth;
pub(crate) mod event;
pub(crate) mod hierarchy;
pub(crate) mod inspect;
pub(crate) mod log;
pub(crate) mod observer;
pub(crate) mod queue;
pub(crate) mod resource;
pub(crate) mod rewrites;
pub(crate) mod run;
pub(crate) mod saved;
pub(crate) mod structure;
pub(crate) mod time;

use core::any::{Any, TypeId};
use std::sync::{Arc, Weak};

use self::component::{Component, ComponentInfo};
use self::event::Events;
use self::observer::Observers;
use self::resource::Resources;
use self::rewrites::Rewrites;
use self::run::Runs;
use self::structure::edges::TableEdges;
use self::structure::hooks::Hooks;
use self::time::Time;
use crate::meta::access::Change;
use crate::meta::entity::Entity;
use crate::plan::hidden::assert_writable;
use crate::storage::fetch::{ComponentFetch, Row};
use crate::storage::ticks::Writers;
use crate::storage::{ComponentId, Storage, TypeMap};

/// Tells worlds apart by an address, which stays taken while any clone lives. So it needs no static.
#[derive(Clone, Default)]
pub(crate) struct WorldId(Arc<()>);

impl PartialEq for WorldId {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Entities with their components, and resources and events.
///
/// Any component can be used at any time, with no registration. Worlds share nothing.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Health(u32);
/// #[component] struct Poisoned;
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(10));
/// world.insert(hero, Poisoned)?;
/// for health in world.query_filtered_mut::<&mut Health, With<Poisoned>>() {
///     health.0 -= 1;
/// }
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 9);
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct World {
    pub(crate) id: WorldId,
    pub(crate) storage: Storage,
    /// By [`ComponentId`].
    components: Vec<&'static ComponentInfo>,
    edges: TableEdges,
    hooks: Hooks,
    runs: Runs,
    rewrites: Vec<Weak<Rewrites>>,
    pub(crate) observers: Observers,
    pub(crate) resources: Resources,
    pub(crate) events: Events,
    /// The state of each system that `run_system` has run, by the system's type.
    pub(crate) systems: TypeMap<Box<dyn Any + Send + Sync>>,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// A world with no entities, whose only resource is [`Time`].
    pub fn new() -> Self {
        let mut world = Self {
            id: WorldId::default(),
            storage: Storage::new(),
            components: Vec::new(),
            edges: TableEdges::default(),
            hooks: Hooks::default(),
            runs: Runs::default(),
            rewrites: Vec::new(),
            observers: Observers::default(),
            resources: Resources::default(),
            events: Events::default(),
            systems: TypeMap::default(),
        };
        world.insert_resource(Time::START);
        world
    }

    /// The number of live entities, disabled and lingering ones included.
    pub fn len(&self) -> usize {
        self.storage.entities.len()
    }

    /// Whether there are no live entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `entity` is alive. One that lingers for its cleanup components is.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.storage.entities.locate(entity).is_some()
    }

    /// Whether `entity` is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.find::<T>(entity).is_some()
    }

    /// The `T` of `entity`, if it is alive and has one.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let (place, row) = self.find::<T>(entity)?;
        // SAFETY: the row has a `T` there. A job that writes one never runs beside a `&World`.
        Some(unsafe { &*place.address(row, size_of::<T>()).cast() })
    }

    /// The `T` of `entity`, if it is alive and has one. This counts as a change to it.
    ///
    /// For a `read_only` component it fails at `cargo build`.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        const { assert_writable(T::DATA) };
        self.write(entity)
    }

    #[inline]
    fn write<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let (place, row) = self.find::<T>(entity)?;
        if let Some((stamps, index)) = place.stamps(row, Change::Changed) {
            stamps.set(index, self.storage.now(), Writers::OneTick);
        }
        // SAFETY: the row has a `T` there, and `&mut self` bars other borrows.
        Some(unsafe { &mut *place.address(row, size_of::<T>()).cast() })
    }

    /// For bookkeeping inside a component that users cannot see.
    fn write_unrecorded<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let (place, row) = self.find::<T>(entity)?;
        // SAFETY: the row has a `T` there, and `&mut self` bars other borrows.
        Some(unsafe { &mut *place.address(row, size_of::<T>()).cast() })
    }

    #[inline(always)]
    fn find<T: Component>(&self, entity: Entity) -> Option<(T::ComponentFetch, Row<'_>)> {
        let row = Row::of(&self.storage, entity)?;
        let place = T::ComponentFetch::find(&self.storage, row.table, TypeId::of::<T>())?;
        place.has(row).then_some((place, row))
    }

    pub(crate) fn component_ids(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        let cells = self
            .storage
            .entities
            .locate(entity)
            .into_iter()
            .flat_map(|location| self.storage.cells(location));
        cells.map(|(component, ..)| component)
    }

    /// Gives back the memory that no entity uses.
    pub fn shrink_to_fit(&mut self) {
        self.edges = TableEdges::default();
        self.storage.shrink_to_fit();
    }
}

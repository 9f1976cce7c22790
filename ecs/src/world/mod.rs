//! The world: entities, resources and events, and every change to them.

pub(crate) mod buffers;
pub(crate) mod cell;
pub(crate) mod commands;
pub(crate) mod component;
pub(crate) mod cursor;
mod depth;
pub(crate) mod dirty;
pub(crate) mod event;
pub(crate) mod event_cursor;
pub(crate) mod extensions;
pub(crate) mod frames;
pub(crate) mod hierarchy;
pub(crate) mod inspect;
pub(crate) mod link_upkeep;
pub(crate) mod log;
pub(crate) mod name;
pub(crate) mod observer;
mod query_cache;
pub(crate) mod queue;
mod registry;
pub(crate) mod removals;
pub(crate) mod resource;
pub(crate) mod resource_changes;
mod resource_scope;
pub(crate) mod rewrites;
pub(crate) mod run;
pub(crate) mod saved;
mod shrink;
pub(crate) mod states;
pub(crate) mod structure;
pub(crate) mod time;
pub(crate) mod timer;
mod values;

use core::any::Any;
use std::sync::Arc;

use self::buffers::SystemBuffers;
use self::component::ComponentInfo;
use self::depth::Depth;
use self::event::Events;
use self::extensions::Extensions;
use self::frames::FrameCount;
use self::link_upkeep::LinkUpkeep;
use self::observer::Observers;
use self::query_cache::QueryCache;
use self::resource::Resources;
use self::rewrites::RewriteList;
use self::states::States;
use self::structure::edges::TableEdges;
use self::structure::hook_state::Hooks;
use self::time::Time;
use crate::meta::entity::Entity;
use crate::storage::{Storage, TypeMap};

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
    /// The component types that the world has met, by their ids.
    components: Vec<&'static ComponentInfo>,
    edges: TableEdges,
    pub(crate) queries: QueryCache,
    buffers: SystemBuffers,
    hooks: Hooks,
    /// The runs of solvers and of `run_system` that are in progress inside one another.
    run_depth: Depth,
    frames_ended: FrameCount,
    seed: u64,
    rewrites: RewriteList,
    pub(crate) observers: Observers,
    pub(crate) extensions: Extensions,
    /// Set by the first link, so that despawning costs no more in a world that has none.
    pub(crate) link_upkeep: Option<&'static dyn LinkUpkeep>,
    pub(crate) resources: Resources,
    pub(crate) states: States,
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
            queries: QueryCache::default(),
            buffers: SystemBuffers::default(),
            hooks: Hooks::default(),
            run_depth: Depth::default(),
            frames_ended: FrameCount::default(),
            seed: 0,
            rewrites: RewriteList::default(),
            observers: Observers::default(),
            extensions: Extensions::default(),
            link_upkeep: None,
            resources: Resources::default(),
            states: States::default(),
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
    #[doc(alias = "is_alive")]
    pub fn contains(&self, entity: Entity) -> bool {
        self.storage.entities.locate(entity).is_some()
    }

    /// Sets the number that every stream of [`Random`](crate::Random) depends on, from the next run of
    /// each system. A new world has 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// What [`set_seed`](Self::set_seed) has set.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

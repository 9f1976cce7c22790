//! Spawning entities, and inserting and removing their components.

pub(crate) mod builder;
pub(crate) mod bundle;
mod child;
mod clone;
pub(crate) mod despawn;
pub(crate) mod disable;
pub(crate) mod edges;
mod edit;
pub(crate) mod entity_mut;
pub(crate) mod erased;
pub(super) mod hook_state;
mod hooks;
mod if_new;
#[cfg(feature = "serde")]
mod overwrite;
pub(super) mod planning;
pub(crate) mod tree;

use core::any::type_name;

use self::bundle::{Bundle, is_sparse, reserved};
use self::erased::ErasedComponents;
use super::World;
use super::component::Component;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::plan::hidden::{Parts, assert_bundle, assert_spawnable};
use crate::storage::entities::Location;
use crate::storage::owned::{Owned, own, with_next};

impl World {
    /// Spawns an entity with a component, a tuple of them, or `()`.
    ///
    /// A bundle that has a type twice, two kinds, or a component that is not `on` its kind fails at
    /// `cargo build`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] struct Health(u32);
    /// #[component] struct Player;
    ///
    /// let mut world = World::new();
    /// let hero = world.spawn((Player, Health(10)));
    /// assert!(world.has::<Player>(hero));
    /// ```
    ///
    /// # Panics
    /// If a component that the bundle `requires` breaks the entity's kind.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        const { assert_spawnable(&B::PARTS) };
        own!(bundle);
        let entity = self.storage.entities.allocator.take();
        self.spawn_reserved(entity, bundle)
            .unwrap_or_else(|error| panic!("{error}"));
        self.apply_hook_commands();
        entity
    }

    /// Spawns an entity for each bundle, faster than one by one. If the iterator panics, the entities
    /// so far stay.
    ///
    /// # Panics
    /// As for [`spawn`](Self::spawn).
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        const { assert_spawnable(&B::PARTS) };
        let edge = self
            .insert_edge::<B>(None)
            .unwrap_or_else(|error| panic!("{error}"));
        let observed = self.observers.any_wants_entities();
        let mut bundles = bundles.into_iter();
        let (mut edit, edges) = self.edit_and_edges();
        let edge = edges.inserts.get(edge);
        if edge.unobserved && edge.plan.is_plain() && !observed {
            // SAFETY: the edge is for spawning `B`, and is plain.
            return unsafe { edit.storage.spawn_many(&edge.plan, bundles) };
        }
        let mut entities = Vec::new();
        while with_next(&mut bundles, |bundle| {
            let entity = edit.storage.entities.allocator.take();
            // SAFETY: the edge is for spawning `B`.
            unsafe { edit.spawn(entity, edge, bundle) };
            entities.push(entity);
        }) {}
        self.apply_hook_commands();
        entities
    }

    #[inline]
    pub(super) fn spawn_reserved<B: Bundle>(
        &mut self,
        entity: Entity,
        bundle: Owned<'_, B>,
    ) -> Result<(), Error> {
        let edge = self.insert_edge::<B>(None);
        let edge = edge.inspect_err(|_| self.storage.entities.release(entity))?;
        let (mut edit, edges) = self.edit_and_edges();
        // SAFETY: the edge is for spawning `B`.
        unsafe { edit.spawn(entity, edges.inserts.get(edge), bundle) };
        Ok(())
    }

    /// Adds components to `entity`, in one move. Each replaces the value of its type, if there is one.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] struct Health(u32);
    /// #[component] struct Poisoned;
    ///
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(10));
    /// world.insert(hero, (Health(9), Poisoned))?;
    /// assert_eq!(world.get::<Health>(hero).unwrap().0, 9);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if `entity` is dead or despawned, if the bundle has a kind, or if one of its components is
    /// not `on` the entity's kind.
    #[inline]
    #[doc(alias("add", "set"))]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), Error> {
        const { assert_bundle(&B::PARTS) };
        own!(bundle);
        self.insert_owned(entity, bundle)
    }

    #[inline]
    pub(super) fn insert_owned<B: Bundle>(
        &mut self,
        entity: Entity,
        bundle: Owned<'_, B>,
    ) -> Result<(), Error> {
        self.refuse_reserved::<B>(entity)?;
        self.attach_owned(entity, bundle)?;
        if const { !matches!(B::PARTS, Parts::All([])) } {
            self.storage.mark_inserted(entity);
        }
        self.apply_hook_commands();
        Ok(())
    }

    /// Inserts values whose types are known only at run time, and that are not reserved.
    fn insert_erased(&mut self, entity: Entity, mut values: ErasedComponents) -> Result<(), Error> {
        let from = self.locate(entity, "insert")?;
        let edge = self.erased_edge(Some((entity, from.table)), values.types())?;
        let (mut edit, edges) = self.edit_and_edges();
        // SAFETY: the entity is still at `from`, and the edge is for that table and these types.
        unsafe { edit.insert(entity, from, edges.inserts.get(edge), values.take_all()) };
        self.storage.mark_inserted(entity);
        self.apply_hook_commands();
        Ok(())
    }

    /// Inserts any components, and leaves the commands of hooks queued.
    #[inline]
    pub(super) fn attach<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), Error> {
        own!(bundle);
        self.attach_owned(entity, bundle)
    }

    #[inline]
    fn attach_owned<B: Bundle>(
        &mut self,
        entity: Entity,
        bundle: Owned<'_, B>,
    ) -> Result<(), Error> {
        let from = self.locate(entity, type_name::<B>())?;
        if const { is_sparse(&B::PARTS) } {
            let set = match self.edges.inserts.recent_set::<B>(from.table) {
                None => apart(|| self.insert_edge::<B>(Some((entity, from.table))))?.only_touches,
                recent => recent,
            };
            let Some(set) = set else {
                // SAFETY: planning an edge moves no entity.
                return apart(|| unsafe { self.attach_by_edge(entity, from, bundle) });
            };
            // SAFETY: the entity is alive, and the edge is for `B`.
            unsafe { self.storage.insert_sparse(entity, set, bundle) };
            return Ok(());
        }
        // SAFETY: the entity was just found there.
        unsafe { self.attach_by_edge(entity, from, bundle) }
    }

    /// # Safety
    /// `entity` is at `from`.
    #[inline]
    unsafe fn attach_by_edge<B: Bundle>(
        &mut self,
        entity: Entity,
        from: Location,
        bundle: Owned<'_, B>,
    ) -> Result<(), Error> {
        let onto = Some((entity, from.table));
        let edge = self.insert_edge::<B>(onto)?;
        let (mut edit, edges) = self.edit_and_edges();
        // SAFETY: the edge is for `B` and the entity's table.
        unsafe { edit.insert(entity, from, edges.inserts.get(edge), bundle) };
        Ok(())
    }

    /// Drops the components of `B` that `entity` has, in one move.
    ///
    /// # Errors
    /// Fails if `entity` is dead, or if `B` has a kind or a component that the world keeps itself.
    #[inline]
    pub fn remove<B: Bundle>(&mut self, entity: Entity) -> Result<(), Error> {
        const { assert_bundle(&B::PARTS) };
        self.refuse_reserved::<B>(entity)?;
        self.detach::<B>(entity)?;
        self.apply_hook_commands();
        Ok(())
    }

    /// Removes any components, and leaves the commands of hooks queued.
    #[inline]
    pub(super) fn detach<B: Bundle>(&mut self, entity: Entity) -> Result<(), Error> {
        let from = self.locate(entity, type_name::<B>())?;
        if const { is_sparse(&B::PARTS) } {
            let recent = self.edges.removals.recent_set::<B>(from.table);
            match recent.or_else(|| apart(|| self.remove_edge::<B>(from.table).only_touches)) {
                // SAFETY: the entity is alive, and the edge is for `B`.
                Some(set) => drop(unsafe { self.storage.take_sparse::<B>(entity, set) }),
                // SAFETY: planning an edge moves no entity.
                None => apart(|| unsafe { self.detach_by_edge::<B>(entity, from) }),
            }
        } else {
            // SAFETY: the entity was just found there.
            unsafe { self.detach_by_edge::<B>(entity, from) };
        }
        Ok(())
    }

    /// # Safety
    /// `entity` is at `from`.
    #[inline]
    unsafe fn detach_by_edge<B: Bundle>(&mut self, entity: Entity, from: Location) {
        let edge = self.remove_edge::<B>(from.table);
        let (mut edit, edges) = self.edit_and_edges();
        let edge = edges.removals.get(edge);
        edit.before_remove(entity, edge);
        // SAFETY: the edge is for the entity's table.
        unsafe { edit.storage.remove(entity, from, &edge.plan) };
        if edge.lingering {
            self.bury_if_clean(entity);
        }
    }

    /// Removes one component and returns it.
    ///
    /// Gives `None` if `entity` is dead or lacks it, or if [`remove`](Self::remove) would refuse it.
    #[doc(alias = "remove_one")]
    pub fn take<T: Component>(&mut self, entity: Entity) -> Option<T> {
        self.refuse_reserved::<T>(entity).ok()?;
        let from = self.storage.entities.locate(entity)?;
        let edge = self.remove_edge::<T>(from.table);
        let (mut edit, edges) = self.edit_and_edges();
        let edge = edges.removals.get(edge);
        edit.before_remove(entity, edge);
        // SAFETY: the edge is for `T` and the entity's table.
        let value = unsafe { edit.storage.take(entity, from, &edge.plan) }.map(Owned::into_inner);
        if edge.lingering {
            self.bury_if_clean(entity);
        }
        self.apply_hook_commands();
        value
    }

    #[inline(always)]
    fn refuse_reserved<B: Bundle>(&self, entity: Entity) -> Result<(), Error> {
        let Some(component) = (const { reserved(&B::PARTS) }) else {
            return Ok(());
        };
        self.locate(entity, type_name::<B>())?;
        Err(Error::Reserved { entity, component })
    }

    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity, subject: &'static str) -> Result<Location, Error> {
        match self.storage.entities.locate(entity) {
            Some(location) => Ok(location),
            None => Err(Error::DeadEntity { entity, subject }),
        }
    }
}

/// Keeps the rarer path of a short function out of line, so that the function stays short.
#[cold]
#[inline(never)]
fn apart<T>(path: impl FnOnce() -> T) -> T {
    path()
}

/// Spawns an entity for each bundle.
impl<B: Bundle> Extend<B> for World {
    fn extend<I: IntoIterator<Item = B>>(&mut self, bundles: I) {
        self.spawn_batch(bundles);
    }
}

/// Makes a world with an entity for each bundle.
impl<B: Bundle> FromIterator<B> for World {
    fn from_iter<I: IntoIterator<Item = B>>(bundles: I) -> Self {
        let mut world = Self::new();
        world.extend(bundles);
        world
    }
}

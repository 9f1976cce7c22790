//! Chained changes to one entity.

use super::bundle::Bundle;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::plan::hidden::assert_bundle;
use crate::storage::owned::own;
use crate::world::World;
use crate::world::component::Component;

/// One entity of a world, for chained calls. Each does what the [`World`] method of its name does.
///
/// A hook may despawn the entity during one call. The next then returns an error.
#[derive(Debug)]
#[doc(alias = "EntityWorldMut")]
pub struct EntityMut<'w> {
    world: &'w mut World,
    entity: Entity,
}

impl World {
    /// Starts a chain of changes to `entity`.
    ///
    /// # Errors
    /// Fails if `entity` is dead.
    pub fn entity_mut(&mut self, entity: Entity) -> Result<EntityMut<'_>, Error> {
        self.locate(entity, "entity_mut")?;
        Ok(EntityMut {
            world: self,
            entity,
        })
    }
}

impl EntityMut<'_> {
    /// The entity's id.
    pub fn id(&self) -> Entity {
        self.entity
    }

    /// See [`World::insert`].
    pub fn insert<B: Bundle>(&mut self, bundle: B) -> Result<&mut Self, Error> {
        const { assert_bundle(&B::PARTS) };
        own!(bundle);
        self.world.insert_owned(self.entity, bundle).map(|()| self)
    }

    /// See [`World::remove`].
    pub fn remove<B: Bundle>(&mut self) -> Result<&mut Self, Error> {
        self.world.remove::<B>(self.entity).map(|()| self)
    }

    /// See [`World::set_parent`].
    pub fn set_parent(&mut self, parent: Option<Entity>) -> Result<&mut Self, Error> {
        self.world.set_parent(self.entity, parent).map(|()| self)
    }

    /// See [`World::despawn`].
    pub fn despawn(&mut self) -> Result<(), Error> {
        self.world.despawn(self.entity)
    }

    /// See [`World::get`].
    pub fn get<T: Component>(&self) -> Option<&T> {
        self.world.get(self.entity)
    }

    /// See [`World::get_mut`].
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.world.get_mut(self.entity)
    }

    /// See [`World::has`].
    pub fn has<T: Component>(&self) -> bool {
        self.world.has::<T>(self.entity)
    }

    /// See [`World::take`].
    pub fn take<T: Component>(&mut self) -> Option<T> {
        self.world.take(self.entity)
    }
}

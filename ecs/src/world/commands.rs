//! Changes that a system or a hook asks for, and the world makes later.

use core::fmt;

use super::World;
use super::event::Event;
use super::queue::{Queue, Spawn};
use super::resource::Resource;
use super::structure::builder::EntityBuilder;
use super::structure::bundle::Bundle;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::plan::hidden::assert_not_state;
use crate::plan::hidden::{assert_bundle, assert_spawnable};
use crate::storage::Storage;
use crate::storage::allocator::{Allocator, IdLane, Stripe};
use crate::storage::owned::{Owned, own, with_next};

/// Queues changes to the world's structure, which apply in the order given. Those of a per-entity
/// system apply in row order, also when its rows are split among threads.
///
/// In a list they apply before the next entry, and in `parallel` at the end of the block. A command
/// on an entity that is dead by then does nothing. Any other that the world refuses is a failure in
/// the run's [`RunError`](crate::RunError), and so is one that applies before its entity's spawn.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Health(u32);
///
/// #[system]
/// fn bury(entity: Entity, health: &Health, mut commands: Commands) {
///     if health.0 == 0 {
///         commands.despawn(entity);
///     }
/// }
///
/// let mut world: World = [Health(0), Health(5)].into_iter().collect();
/// world.run_system::<bury>(())?;
/// assert_eq!(world.len(), 1);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("CommandBuffer", "defer"))]
pub struct Commands<'w> {
    queue: &'w mut Queue,
    allocator: &'w Allocator,
    /// Where a system's batch takes its ids. A hook has none, since nothing runs beside it.
    lane: Option<(&'w mut IdLane, Stripe)>,
}

impl<'w> Commands<'w> {
    #[inline]
    pub(crate) fn new(queue: &'w mut Queue, storage: &'w Storage) -> Self {
        Self {
            queue,
            allocator: &storage.entities.allocator,
            lane: None,
        }
    }

    #[inline]
    pub(crate) fn in_lane(self, lane: &'w mut IdLane, stripe: Stripe) -> Self {
        let lane = Some((lane, stripe));
        Self { lane, ..self }
    }

    /// Queues [`World::spawn`], and gives the new entity's id at once.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        const { assert_spawnable(&B::PARTS) };
        own!(bundle);
        self.spawn_owned(bundle)
    }

    /// Queues a spawn for each bundle, and gives the new entities' ids at once.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        const { assert_spawnable(&B::PARTS) };
        let (bundles, mut entities) = (&mut bundles.into_iter(), Vec::new());
        while with_next(bundles, |bundle| entities.push(self.spawn_owned(bundle))) {}
        entities
    }

    /// Queues [`World::spawn_child`], and gives the new entity's id at once. If `parent` is dead or
    /// despawned by then, the bundle is dropped and the id never comes alive. That is no failure.
    #[inline]
    pub fn spawn_child<B: Bundle>(&mut self, parent: Entity, bundle: B) -> Entity {
        const { assert_spawnable(&B::PARTS) };
        own!(bundle);
        self.push_spawn(bundle, move |child, bundle, world| {
            world.spawn_reserved_child(child, parent, bundle)
        })
    }

    /// Queues [`EntityBuilder::spawn`], and gives the root's id at once. If the world refuses any entity
    /// of the tree, none is spawned.
    pub fn spawn_builder(&mut self, builder: EntityBuilder) -> Entity {
        own!(builder);
        self.push_spawn(builder, |root, builder, world| {
            builder.into_inner().spawn_reserved(world, root)
        })
    }

    /// Queues [`World::insert`].
    #[inline]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        const { assert_bundle(&B::PARTS) };
        own!(bundle);
        self.push_with(bundle, move |bundle, world| {
            world.insert_owned(entity, bundle)
        });
    }

    /// Queues [`World::insert_if_new`]. What counts is what the entity has when the command applies.
    #[inline]
    pub fn insert_if_new<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        const { assert_bundle(&B::PARTS) };
        own!(bundle);
        self.push_with(bundle, move |bundle, world| {
            world.insert_owned_if_new(entity, bundle)
        });
    }

    /// Queues [`World::remove`].
    #[inline]
    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        const { assert_bundle(&B::PARTS) };
        self.push(move |world| world.remove::<B>(entity));
    }

    /// Queues [`World::despawn`].
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        self.push(move |world| world.despawn(entity));
    }

    /// Queues [`World::despawn_hierarchy`].
    pub fn despawn_hierarchy(&mut self, entity: Entity) {
        self.push(move |world| world.despawn_hierarchy(entity));
    }

    /// Queues [`World::set_parent`].
    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) {
        self.push(move |world| world.set_parent(child, parent));
    }

    /// Queues [`World::disable`].
    pub fn disable(&mut self, entity: Entity) {
        self.push(move |world| world.disable(entity));
    }

    /// Queues [`World::enable`].
    pub fn enable(&mut self, entity: Entity) {
        self.push(move |world| world.enable(entity));
    }

    /// Queues [`World::insert_resource`].
    pub fn insert_resource<R: Resource>(&mut self, resource: R) {
        const { assert_not_state(R::DATA, "insert_resource") };
        own!(resource);
        self.push_with(resource, |resource, world| {
            world.insert_owned_resource(resource);
            Ok(())
        });
    }

    /// Queues [`World::remove_resource`], and drops the value. It is no failure if there is none.
    pub fn remove_resource<R: Resource>(&mut self) {
        const { assert_not_state(R::DATA, "remove_resource") };
        self.push(|world| world.take_resource::<R>().map(drop));
    }

    /// Queues [`World::send`]. This is how a hook sends an event.
    pub fn send(&mut self, event: impl Event) {
        own!(event);
        self.push_with(event, |event, world| {
            world.send(event.into_inner());
            Ok(())
        });
    }

    /// Queues any change.
    pub fn queue(&mut self, change: impl FnOnce(&mut World) + Send + 'static) {
        own!(change);
        self.push_with(change, |change, world| {
            change.into_inner()(world);
            Ok(())
        });
    }

    /// Queues any change that can fail. Its `Err` is a failure of the system, even one about a dead
    /// entity, and may have any type that a system's may.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] #[derive(Clone)] struct Slime;
    ///
    /// #[system(with(Slime))]
    /// fn divide(slime: Entity, mut commands: Commands) {
    ///     commands.try_queue(move |world| world.clone_entity(slime).map(drop));
    /// }
    /// # let mut world: World = [Slime].into_iter().collect();
    /// # world.run_system::<divide>(())?;
    /// # assert_eq!(world.len(), 2);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    pub fn try_queue<E: Into<Box<dyn std::error::Error + Send + Sync>>>(
        &mut self,
        change: impl FnOnce(&mut World) -> Result<(), E> + Send + 'static,
    ) {
        own!(change);
        self.push_with(change, |change, world| {
            change.into_inner()(world).map_err(|error| Error::of_command(error.into()))
        });
    }

    #[inline]
    fn spawn_owned<B: Bundle>(&mut self, bundle: Owned<'_, B>) -> Entity {
        self.push_spawn(bundle, |entity, bundle, world| {
            world.spawn_reserved(entity, bundle)
        })
    }

    /// Reserves an id, and queues a command that either makes it alive or fails and releases it.
    #[inline]
    pub(crate) fn push_spawn<T: Send + 'static>(
        &mut self,
        value: Owned<'_, T>,
        spawn: impl FnOnce(Entity, Owned<'_, T>, &mut World) -> Result<(), Error> + Send + 'static,
    ) -> Entity {
        let entity = match &mut self.lane {
            Some((lane, stripe)) => lane.next(*stripe, self.allocator),
            None => self.allocator.reserve(),
        };
        let generation = self.allocator.restore_generation();
        self.queue.push(Spawn(entity, spawn), value, generation);
        entity
    }

    #[inline]
    pub(crate) fn push(
        &mut self,
        command: impl FnOnce(&mut World) -> Result<(), Error> + Send + 'static,
    ) {
        let nothing = ();
        own!(nothing);
        self.push_with(nothing, |_, world| command(world));
    }

    /// Queues a command with a value that may be large.
    #[inline]
    pub(crate) fn push_with<T: Send + 'static>(
        &mut self,
        value: Owned<'_, T>,
        command: impl FnOnce(Owned<'_, T>, &mut World) -> Result<(), Error> + Send + 'static,
    ) {
        self.queue
            .push(command, value, self.allocator.restore_generation());
    }
}

impl fmt::Debug for Commands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands")
            .field("queued", &self.queue.len())
            .finish()
    }
}

//! `link` and `unlink`, for the host and for `Commands`.

use core::any::type_name;

use super::table::Cycle;
use super::upkeep::AllRelations;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::pairs::declare::{Origin, Relation};
use crate::pairs::registry::StoreId;
use crate::storage::owned::{Owned, own};
use crate::world::World;
use crate::world::commands::Commands;

impl World {
    /// Links `source` to `target`, with `data`. If they are linked already, it only replaces the data.
    ///
    /// Under `one_target` or `one_source` it first ends the links that the new one displaces. It takes
    /// constant time on average, but for the search of an `acyclic` relation.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[relation] struct Owes(u32);
    ///
    /// let mut world = World::new();
    /// let (ann, bob) = (world.spawn(()), world.spawn(()));
    /// world.link(ann, bob, Owes(5))?;
    /// assert_eq!(world.links::<Owes>().get(ann, bob).unwrap().0, 5);
    /// assert_eq!(world.unlink::<Owes>(ann, bob)?.unwrap().0, 5);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if either entity is dead or despawned, if they are the same, or if the relation is `acyclic`
    /// and the link would close a cycle.
    #[inline]
    #[doc(alias("relate", "add_related"))]
    pub fn link<T: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
        data: T,
    ) -> Result<(), Error> {
        own!(data);
        self.link_owned(source, target, data)
    }

    #[inline]
    fn link_owned<T: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
        data: Owned<'_, T>,
    ) -> Result<(), Error> {
        let relation = type_name::<T>();
        self.require_present(source, relation)?;
        self.require_present(target, relation)?;
        if source == target {
            let entity = source;
            return Err(Error::SelfLink { entity, relation });
        }
        self.link_upkeep = Some(&AllRelations);
        // With a tick of its own, the link is younger than every link and pair so far.
        let born = self.storage.take_ticks(0);
        let store = StoreId::find_or_add(self, T::RULES).get_mut(&mut self.observers);
        store.dormant = false;
        let (table, edges) = store.as_relation();
        // SAFETY: the store is that of `T`.
        let linked = unsafe { table.link(edges, T::RULES.orient([source, target]), data, born) };
        linked.map_err(|Cycle| Error::LinkCycle {
            source,
            target,
            relation,
        })
    }

    /// Ends the link from `source` to `target`, and gives its data, or `None` if there is no such link.
    /// It despawns nothing, and takes constant time on average.
    ///
    /// # Errors
    /// Fails if either entity is dead or despawned.
    #[inline]
    pub fn unlink<T: Relation>(
        &mut self,
        source: Entity,
        target: Entity,
    ) -> Result<Option<T>, Error> {
        self.require_present(source, type_name::<T>())?;
        self.require_present(target, type_name::<T>())?;
        let Some(id) = StoreId::find(&self.extensions, T::RULES) else {
            return Ok(None);
        };
        let (table, edges) = id.get_mut(&mut self.observers).as_relation();
        let Some(position) = table.find(edges, T::RULES.orient([source, target])) else {
            return Ok(None);
        };
        let data = table.end(edges, position).into_inner();
        table.tidy(edges);
        Ok(Some(data))
    }

    /// Fails if either entity still waits for its spawn, which the other's death must not hide.
    #[cold]
    fn require_spawned(
        &mut self,
        entities: [Entity; 2],
        subject: &'static str,
    ) -> Result<(), Error> {
        let mut entities = entities.into_iter();
        let early = entities.find(|entity| self.storage.entities.is_reserved(*entity));
        early.map_or(Ok(()), |entity| Err(Error::NotSpawned { entity, subject }))
    }
}

impl Commands<'_> {
    /// Queues [`World::link`]. If either entity is dead by then, it links nothing and is no failure. With
    /// `despawn_with_target`, a dead target then despawns the source, as if it had died a moment later.
    #[inline]
    pub fn link<T: Relation>(&mut self, source: Entity, target: Entity, data: T) {
        own!(data);
        self.push_with(data, move |data, world| {
            let outcome = world.link_owned(source, target, data);
            if let Err(
                Error::DeadEntity { entity, subject } | Error::Despawned { entity, subject },
            ) = outcome
            {
                world.require_spawned([source, target], subject)?;
                if entity != source
                    && matches!(T::RULES.origin, Origin::Hand(it) if it.despawn_with_target)
                {
                    return world.despawn_hierarchy(source);
                }
            }
            outcome
        });
    }

    /// Queues [`World::unlink`], and drops the link's data.
    #[inline]
    pub fn unlink<T: Relation>(&mut self, source: Entity, target: Entity) {
        self.push(move |world| {
            world
                .unlink::<T>(source, target)
                .map(drop)
                .or_else(|error| {
                    world.require_spawned([source, target], type_name::<T>())?;
                    Err(error)
                })
        });
    }
}

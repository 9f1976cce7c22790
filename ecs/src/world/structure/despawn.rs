//! The end of an entity, and its wait for cleanup components.

use std::collections::VecDeque;

use super::disable::Disabled;
use super::edit::StructuralEdit;
use crate::error::Error;
use crate::meta::data::Role;
use crate::meta::entity::Entity;
use crate::storage::ComponentId;
use crate::storage::entities::Location;
use crate::world::World;
use crate::world::component::managed;

/// Marks an entity that was despawned, and lingers until its `cleanup` components are removed.
#[derive(Debug)]
pub struct Despawned(());

managed!(Despawned, |_| Despawned(()), (), |_| (), Despawned);

impl World {
    /// Despawns `entity`. Its children become roots and keep their local transforms. To despawn them
    /// too, use [`despawn_hierarchy`](Self::despawn_hierarchy).
    ///
    /// Its links end, and the sources of those with `despawn_with_target` are despawned after it.
    ///
    /// An entity with `cleanup` components lingers with only those and [`Despawned`], and ignores
    /// further calls.
    ///
    /// # Errors
    /// Fails if `entity` is dead.
    #[inline]
    #[doc(alias("delete", "destroy"))]
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        let location = self.locate(entity, "despawn")?;
        if self.link_upkeep.is_some() {
            self.despawn_cascading(|world, doomed| world.despawn_one(entity, location, doomed));
        } else if self.is_observed(entity, location) {
            self.retire(entity);
            self.apply_hook_commands();
        } else {
            self.storage.despawn(entity);
        }
        Ok(())
    }

    /// Despawns `entity` and all its descendants, children first.
    ///
    /// # Errors
    /// Fails if `entity` is dead.
    #[doc(alias = "despawn_recursive")]
    pub fn despawn_hierarchy(&mut self, entity: Entity) -> Result<(), Error> {
        self.locate(entity, "despawn_hierarchy")?;
        self.despawn_cascading(|world, doomed| world.despawn_subtree(entity, doomed));
        Ok(())
    }

    /// Despawns every entity, lingering ones too. Resources and events stay.
    pub fn clear(&mut self) {
        if let Some(links) = self.link_upkeep {
            links.end_all_links(&self.extensions, &mut self.observers);
        }
        self.edit_each(|edit, entity, location| edit.before_death(entity, location));
        if self.observers.any_wants_losses() {
            self.edit_each(|edit, entity, location| edit.confirm_death(entity, location));
        }
        self.storage.clear();
        self.apply_hook_commands();
    }

    fn edit_each(&mut self, visit: impl Fn(&mut StructuralEdit<'_>, Entity, Location)) {
        let mut edit = self.edit();
        for table in edit.storage.table_ids() {
            for row in 0..edit.storage.table(table).len() {
                let entity = edit.storage.table(table).rows.entities()[row];
                visit(&mut edit, entity, Location::new(table, row));
            }
        }
    }

    /// Whether the death of `entity` gives the world more to do than to drop its components.
    #[inline]
    fn is_observed(&self, entity: Entity, location: Location) -> bool {
        self.storage.has_observed(location.table, entity) || self.observers.any_wants_entities()
    }

    /// Runs `first`, and then despawns the sources that it dooms, and those that they doom, in turn.
    #[inline(never)]
    fn despawn_cascading(&mut self, first: impl FnOnce(&mut Self, &mut VecDeque<Entity>)) {
        let mut doomed = VecDeque::new();
        first(self, &mut doomed);
        while let Some(source) = doomed.pop_front() {
            self.despawn_subtree(source, &mut doomed);
        }
        self.apply_hook_commands();
    }

    /// Despawns `root` and its descendants, children first, unless it has died already.
    fn despawn_subtree(&mut self, root: Entity, doomed: &mut VecDeque<Entity>) {
        let Some(location) = self.storage.entities.locate(root) else {
            return;
        };
        // `Children` is observed, and the flag is quicker to test.
        if !self.storage.table(location.table).observed || self.children_of(root).next().is_none() {
            return self.despawn_one(root, location, doomed);
        }
        let (mut pending, mut parents_first) = (vec![root], Vec::new());
        while let Some(next) = pending.pop() {
            parents_first.push(next);
            pending.extend(self.children_of(next));
        }
        for entity in parents_first.into_iter().rev() {
            self.end_links(entity, doomed);
            self.retire(entity);
        }
    }

    #[inline]
    fn despawn_one(&mut self, entity: Entity, location: Location, doomed: &mut VecDeque<Entity>) {
        self.end_links(entity, doomed);
        if self.is_observed(entity, location) {
            self.retire(entity);
        } else {
            self.storage.despawn(entity);
        }
    }

    #[inline]
    fn end_links(&mut self, entity: Entity, doomed: &mut VecDeque<Entity>) {
        if let Some(links) = self.link_upkeep {
            links.end_links_of(&self.extensions, &mut self.observers, entity, doomed);
        }
    }

    fn retire(&mut self, entity: Entity) {
        if self.has::<Despawned>(entity) {
            return;
        }
        self.leave_hierarchy(entity);
        if self.has_cleanup(entity) {
            self.linger(entity)
        } else {
            self.bury(entity)
        }
    }

    fn linger(&mut self, entity: Entity) {
        // Whoever releases its cleanup components must see it, and what changed while it was hidden.
        if self.has::<Disabled>(entity) {
            self.reveal(entity);
        }
        let going: Vec<_> = self
            .component_ids(entity)
            .filter(|id| !self.is_cleanup(*id))
            .collect();
        let marked = self
            .attach(entity, Despawned(()))
            .and_then(|()| self.locate(entity, "despawn"));
        let from = marked.expect("the entity is alive, and not yet marked");
        let edge = self.plan_remove_edge(from.table, &going);
        self.edit().before_remove(entity, &edge);
        // SAFETY: the edge is for the entity's table.
        unsafe { self.storage.remove(entity, from, &edge.plan) };
    }

    pub(in crate::world) fn bury_if_clean(&mut self, entity: Entity) {
        if !self.has_cleanup(entity) {
            self.bury(entity);
        }
    }

    fn bury(&mut self, entity: Entity) {
        if let Some(location) = self.storage.entities.locate(entity) {
            self.edit().before_death(entity, location);
            self.edit().confirm_death(entity, location);
            self.storage.despawn(entity);
        }
    }

    fn has_cleanup(&self, entity: Entity) -> bool {
        self.component_ids(entity).any(|id| self.is_cleanup(id))
    }

    fn is_cleanup(&self, component: ComponentId) -> bool {
        self.info(component).options().role == Role::Cleanup
    }
}

//! One structural change, with the hooks and observers that it concerns.

use super::edges::{InsertEdge, RemoveEdge, TableEdges};
use super::hook_state::Hooks;
use crate::meta::entity::Entity;
use crate::storage::entities::Location;
use crate::storage::insert::Values;
use crate::storage::{ComponentId, Storage};
use crate::world::World;
use crate::world::commands::Commands;
use crate::world::component::{ComponentInfo, Hook};
use crate::world::observer::Observers;

/// The parts of a world that a structural change writes, borrowed apart from its edges.
///
/// Hooks only queue commands and observers only take notes, so neither can disturb the change.
pub(in crate::world) struct StructuralEdit<'w> {
    pub(in crate::world) storage: &'w mut Storage,
    components: &'w [&'static ComponentInfo],
    observers: &'w mut Observers,
    hooks: &'w mut Hooks,
}

impl World {
    #[inline(always)]
    pub(in crate::world) fn edit_and_edges(&mut self) -> (StructuralEdit<'_>, &TableEdges) {
        let edit = StructuralEdit {
            storage: &mut self.storage,
            components: &self.components,
            observers: &mut self.observers,
            hooks: &mut self.hooks,
        };
        (edit, &self.edges)
    }

    #[inline(always)]
    pub(in crate::world) fn edit(&mut self) -> StructuralEdit<'_> {
        self.edit_and_edges().0
    }
}

impl StructuralEdit<'_> {
    /// # Safety
    /// This world planned `edge`, with no source, for the types of `values`.
    #[inline(always)]
    pub(in crate::world) unsafe fn spawn(
        &mut self,
        entity: Entity,
        edge: &InsertEdge,
        values: impl Values,
    ) {
        self.observers.note_entity(entity);
        if !edge.unobserved {
            self.before_insert(entity, edge);
        }
        // SAFETY: the caller planned `edge` in this world, with no source, for these values.
        unsafe { self.storage.spawn(entity, &edge.plan, values) };
        if !edge.unobserved {
            self.after_insert(entity);
        }
    }

    /// # Safety
    /// `entity` is at `from`, and this world planned `edge` for that table and the types of `values`.
    #[inline(always)]
    pub(in crate::world) unsafe fn insert(
        &mut self,
        entity: Entity,
        from: Location,
        edge: &InsertEdge,
        values: impl Values,
    ) {
        if !edge.unobserved {
            self.before_insert(entity, edge);
        }
        // SAFETY: the caller planned `edge` for these values and the table at `from`. Hooks move nothing.
        unsafe { self.storage.insert(entity, from, &edge.plan, values) };
        if !edge.unobserved {
            self.after_insert(entity);
        }
    }

    fn before_insert(&mut self, entity: Entity, edge: &InsertEdge) {
        self.hooks.arriving.clear();
        for &component in &edge.given {
            self.call(entity, component, |info| info.on_remove);
            self.hooks.arriving.push(component);
        }
        let absent = edge
            .required
            .iter()
            .filter(|component| self.storage.cell_of(entity, **component).is_none());
        self.hooks.arriving.extend(absent);
        for &component in &self.hooks.arriving {
            self.observers.note(entity, component);
        }
    }

    fn after_insert(&mut self, entity: Entity) {
        for index in 0..self.hooks.arriving.len() {
            self.call(entity, self.hooks.arriving[index], |info| info.on_insert);
        }
    }

    #[inline(always)]
    pub(in crate::world) fn before_remove(&mut self, entity: Entity, edge: &RemoveEdge) {
        if !edge.observed.is_empty() {
            self.announce_removals(entity, &edge.observed);
        }
    }

    fn announce_removals(&mut self, entity: Entity, components: &[ComponentId]) {
        for &component in components {
            self.announce_removal(entity, component);
        }
        if self.observers.any_wants_losses() {
            let is_there = |it: &ComponentId| self.storage.cell_of(entity, *it).is_some();
            (self.observers).note_losses(entity, components.iter().copied().filter(is_there));
        }
    }

    fn announce_removal(&mut self, entity: Entity, component: ComponentId) {
        if self.storage.cell_of(entity, component).is_some() {
            self.observers.note(entity, component);
            self.call(entity, component, |info| info.on_remove);
        }
    }

    /// Announces that the entity at `location` is about to go, with all that it has.
    pub(in crate::world) fn before_death(&mut self, entity: Entity, location: Location) {
        self.observers.note_entity(entity);
        for (component, column, row) in self.storage.cells(location) {
            self.observers.note(entity, component);
            if let Some(hook) = self.components[component.index()].on_remove {
                let mut commands = Commands::new(self.hooks.queue(), self.storage);
                // SAFETY: the hook is for this component, whose value is live.
                unsafe { hook(column.at(row), entity, &mut commands) }
            }
        }
    }

    /// Follows [`before_death`](Self::before_death), once no hook is left that could prevent the death.
    #[inline]
    pub(in crate::world) fn confirm_death(&mut self, entity: Entity, location: Location) {
        if self.observers.any_wants_losses() {
            let lost = self
                .storage
                .cells(location)
                .map(|(component, ..)| component);
            self.observers.note_losses(entity, lost);
        }
    }

    /// Calls one hook of `component`, if there is one and `entity` has the component.
    fn call(
        &mut self,
        entity: Entity,
        component: ComponentId,
        hook: impl FnOnce(&ComponentInfo) -> Option<Hook>,
    ) {
        if let Some(hook) = hook(self.components[component.index()])
            && let Some((column, row)) = self.storage.cell_of(entity, component)
        {
            let mut commands = Commands::new(self.hooks.queue(), self.storage);
            // SAFETY: the hook is for this component, whose value is live.
            unsafe { hook(column.at(row), entity, &mut commands) }
        }
    }
}

//! One structural change, with the hooks and observers that it concerns.

use super::edges::{InsertRoute, RemoveRoute, Routes};
use super::hooks::Hooks;
use crate::meta::entity::Entity;
use crate::storage::entities::Location;
use crate::storage::{ComponentId, Storage, Values};
use crate::world::World;
use crate::world::commands::Commands;
use crate::world::component::{ComponentInfo, Hook};
use crate::world::observer::Observers;

/// The parts of a world that a structural change writes, borrowed apart from its routes.
///
/// Hooks only queue commands and observers only take notes, so neither can disturb the change.
pub(in crate::world) struct Crew<'w> {
    pub(in crate::world) storage: &'w mut Storage,
    components: &'w [&'static ComponentInfo],
    observers: &'w mut Observers,
    hooks: &'w mut Hooks,
}

impl World {
    #[inline(always)]
    pub(in crate::world) fn crew_and_routes(&mut self) -> (Crew<'_>, &Routes) {
        let Self {
            storage,
            components,
            observers,
            hooks,
            routes,
            ..
        } = self;
        (
            Crew {
                storage,
                components,
                observers,
                hooks,
            },
            routes,
        )
    }

    #[inline(always)]
    pub(in crate::world) fn crew(&mut self) -> Crew<'_> {
        self.crew_and_routes().0
    }
}

impl Crew<'_> {
    /// # Safety
    /// This world planned `route`, with no source, for the types of `values`.
    #[inline(always)]
    pub(in crate::world) unsafe fn spawn(
        &mut self,
        entity: Entity,
        route: &InsertRoute,
        values: impl Values,
    ) {
        self.observers.note_entity(entity);
        if !route.quiet {
            self.before_insert(entity, route);
        }
        // SAFETY: the caller's promise.
        unsafe { self.storage.spawn(entity, &route.plan, values) };
        if !route.quiet {
            self.after_insert(entity);
        }
    }

    /// # Safety
    /// `entity` is at `from`, and this world planned `route` for that table and the types of `values`.
    #[inline(always)]
    pub(in crate::world) unsafe fn insert(
        &mut self,
        entity: Entity,
        from: Location,
        route: &InsertRoute,
        values: impl Values,
    ) {
        if !route.quiet {
            self.before_insert(entity, route);
        }
        // SAFETY: the caller's promise.
        unsafe { self.storage.insert(entity, from, &route.plan, values) };
        if !route.quiet {
            self.after_insert(entity);
        }
    }

    fn before_insert(&mut self, entity: Entity, route: &InsertRoute) {
        self.hooks.arriving.clear();
        for &component in &route.given {
            self.call(entity, component, |info| info.on_remove);
            self.hooks.arriving.push(component);
        }
        let absent = route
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
    pub(in crate::world) fn before_remove(&mut self, entity: Entity, route: &RemoveRoute) {
        for &component in &route.noisy {
            self.announce_removal(entity, component);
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
                // SAFETY: the hook is for this component, whose value is live.
                unsafe {
                    hook(
                        column.at(row),
                        entity,
                        &mut Commands::new(self.hooks.queue(), self.storage),
                    )
                }
            }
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
            // SAFETY: the hook is for this component, whose value is live.
            unsafe {
                hook(
                    column.at(row),
                    entity,
                    &mut Commands::new(self.hooks.queue(), self.storage),
                )
            }
        }
    }
}

//! Lending a resource beside its world.

use core::any::{TypeId, type_name};
use std::panic::{self, AssertUnwindSafe};

use super::World;
use super::resource::{Claim, Resource};
use super::time::Time;
use crate::error::Error;
use crate::plan::hidden::assert_not_state;

impl World {
    /// Takes the resource `R` out of the world, calls `scope` with both, and puts it back, also after a
    /// panic. This counts as a change to it.
    ///
    /// Inside, the world has no `R`. A system that needs it fails by name, and no default takes its place.
    /// `remove_resource` fails for it, and so do a snapshot and a restore unless it is `transient`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] struct Enemy;
    /// #[resource] struct Wave { size: usize, alive: Vec<Entity> }
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Wave { size: 3, alive: Vec::new() });
    /// world.resource_scope(|world, wave: &mut Wave| {
    ///     wave.alive = world.spawn_batch((0..wave.size).map(|_| Enemy));
    /// })?;
    /// assert_eq!(world.resource::<Wave>().unwrap().alive.len(), 3);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails, and does not call `scope`, if the world has no `R` or if that is [`Time`].
    ///
    /// Fails afterwards if `scope` has inserted another `R`, which then replaces the first, or if it has
    /// swapped the world. The new world then gets the value, unless it has one.
    pub fn resource_scope<R: Resource, T>(
        &mut self,
        scope: impl FnOnce(&mut Self, &mut R) -> T,
    ) -> Result<T, Error> {
        const { assert_not_state(R::DATA, "resource_scope") };
        let (ty, resource) = (TypeId::of::<R>(), type_name::<R>());
        if ty == TypeId::of::<Time>() {
            return Err(Error::ResourceNeeded { resource });
        }
        let (id, loan) = (self.id.clone(), Claim::default());
        let Some(mut boxed) = self.resources.lend(ty, &loan) else {
            return Err(Error::MissingResource { resource });
        };
        let value = boxed
            .downcast_mut()
            .expect("a resource is kept by its type");
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| scope(self, value)));
        drop(loan);
        let is_vacant = self.resources.find(ty).is_none();
        if is_vacant {
            *self.mark_resource_changed(ty) = Some(boxed);
        }
        let result = outcome.unwrap_or_else(|payload| panic::resume_unwind(payload));
        let reason = match (self.id == id, is_vacant) {
            (true, true) => return Ok(result),
            (true, false) => {
                "another value was inserted meanwhile, and has replaced it. Assign to the scope's reference instead"
            }
            (false, true) => "the world was swapped meanwhile, so it has moved to the new world",
            (false, false) => {
                "the world was swapped meanwhile for one that has its own, so it was dropped"
            }
        };
        Err(Error::ResourceScope { resource, reason })
    }
}

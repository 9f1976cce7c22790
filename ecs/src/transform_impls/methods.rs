//! The methods that `transform` adds to the world and to `Commands`.

use crate::error::Error;
use crate::meta::entity::Entity;
use crate::transform::{LocalToWorld, in_place};
use crate::world::World;
use crate::world::commands::Commands;

impl World {
    /// The [`LocalToWorld`] that follows from the local transforms as they are now, whether or not
    /// [`Transforms`](crate::transform::Transforms) has run. It takes time in proportion to the entity's depth.
    ///
    /// Gives `None` if `entity` is dead or has no `LocalToWorld`.
    #[doc(alias("compute_global_transform", "TransformHelper"))]
    pub fn compute_local_to_world(&self, entity: Entity) -> Option<LocalToWorld> {
        in_place::compute_local_to_world(self, entity)
    }

    /// Like [`set_parent`](Self::set_parent), but changes the [`LocalTransform`](crate::transform::LocalTransform) of `child` so that it
    /// stays where it is in the world.
    ///
    /// The pose that it keeps is that of [`compute_local_to_world`](Self::compute_local_to_world), so it
    /// is never stale. If `child` has no transform and only groups others, the nearest transforms below it
    /// change instead.
    ///
    /// # Errors
    /// Fails where `set_parent` does, and if no `LocalTransform` gives that pose: when the new parent
    /// has a scale of zero or a value is not finite, or when the child would have to be sheared or stretched.
    #[doc(alias("reparented_to"))]
    pub fn set_parent_in_place(
        &mut self,
        child: Entity,
        parent: Option<Entity>,
    ) -> Result<(), Error> {
        let refuse = |reason| Error::PoseNotKept {
            child,
            parent,
            reason,
        };
        in_place::set_parent_in_place(self, child, parent, refuse)
    }
}

impl Commands<'_> {
    /// Queues [`World::set_parent_in_place`]. It keeps the pose that the child has when it applies.
    pub fn set_parent_in_place(&mut self, child: Entity, parent: Option<Entity>) {
        self.push(move |world| world.set_parent_in_place(child, parent));
    }
}

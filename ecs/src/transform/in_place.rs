//! World poses worked out on demand, and reparenting that keeps them.

use core::iter;

use super::local::LocalTransform;
use super::matrices::LocalToWorld;
use crate::error::Error;
use crate::storage::entity::Entity;
use crate::world::World;
use crate::world::commands::Commands;

impl World {
    /// The [`LocalToWorld`] that follows from the local transforms as they are now, whether or not
    /// [`Transforms`](super::Transforms) has run. It takes time in proportion to the entity's depth.
    ///
    /// Gives `None` if `entity` is dead or has no `LocalToWorld`.
    pub fn compute_local_to_world(&self, entity: Entity) -> Option<LocalToWorld> {
        self.has::<LocalToWorld>(entity)
            .then(|| self.space_of(Some(entity)))
    }

    /// Like [`set_parent`](Self::set_parent), but changes the [`LocalTransform`] of `child` so that it
    /// stays where it is in the world.
    ///
    /// The pose that it keeps is that of [`compute_local_to_world`](Self::compute_local_to_world), so it
    /// is never stale.
    ///
    /// # Errors
    /// Fails where `set_parent` does, and if no `LocalTransform` gives that pose: when a scale is zero
    /// or a value is not finite, or when the child would have to be sheared or stretched.
    pub fn set_parent_in_place(
        &mut self,
        child: Entity,
        parent: Option<Entity>,
    ) -> Result<(), Error> {
        self.check_parent(child, parent)?;
        let old_parent = self.parent_of(child);
        let Some(local) = self.get(child).filter(|_| old_parent != parent) else {
            return self.set_parent(child, parent);
        };
        // The post-transform stays with the child, so it is left out on both sides.
        let pose = self.space_of(old_parent).of_child(local, None);
        let local = relative(pose, self.space_of(parent)).map_err(|reason| Error::PoseNotKept {
            child,
            parent,
            reason,
        })?;
        self.set_parent(child, parent)?;
        *self.get_mut(child).expect("it had one just now") = local;
        Ok(())
    }

    /// What the children of `parent` build on.
    fn space_of(&self, parent: Option<Entity>) -> LocalToWorld {
        let (mut space, mut chain) = (LocalToWorld::IDENTITY, Vec::new());
        for entity in iter::successors(parent, |entity| self.parent_of(*entity)) {
            match (self.get::<LocalTransform>(entity), self.get(entity)) {
                (Some(local), Some(_)) => chain.push((local, self.get(entity))),
                (_, own) => {
                    space = own.copied().unwrap_or(space);
                    break;
                }
            }
        }
        chain
            .into_iter()
            .rfold(space, |space, (local, post)| space.of_child(local, post))
    }
}

/// The transform that gives `pose` in `space`, or why there is none.
fn relative(pose: LocalToWorld, space: LocalToWorld) -> Result<LocalTransform, &'static str> {
    if !(pose.0.is_finite() && space.0.is_finite()) {
        return Err("its transform, or that of an old or new ancestor, is not finite");
    }
    if !space.0.determinant().is_normal() {
        return Err("the new parent has a scale of zero");
    }
    if !pose.0.determinant().is_normal() {
        return Err("it has a scale of zero");
    }
    LocalTransform::from_matrix(space.0.inverse() * pose.0).ok_or(
        "that needs shear or an uneven scale, which a `LocalTransform` cannot hold. Move the ancestor's \
         `PostTransformMatrix` to a child of its own",
    )
}

impl Commands<'_> {
    /// Queues [`World::set_parent_in_place`]. It keeps the pose that the child has when it applies.
    pub fn set_parent_in_place(&mut self, child: Entity, parent: Option<Entity>) {
        self.push(move |world| world.set_parent_in_place(child, parent));
    }
}

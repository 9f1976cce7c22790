//! Spawning an entity straight into its place in a hierarchy.

use super::bundle::Bundle;
use super::disable::Disabled;
use super::edges::EdgeId;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::plan::hidden::assert_spawnable;
use crate::storage::insert::Values;
use crate::storage::owned::{Owned, own};
use crate::world::World;
use crate::world::component::{Component, ComponentInfo};
use crate::world::hierarchy::Parent;

/// The components that the world adds to a new entity for its place in a hierarchy.
pub(super) struct Placement {
    parent: Option<Parent>,
    disabled: Option<Disabled>,
}

impl Placement {
    pub(super) fn types(&self) -> impl Iterator<Item = &'static ComponentInfo> + Clone {
        let parent = self.parent.as_ref().map(|_| Parent::INFO);
        let disabled = self.disabled.as_ref().map(|_| Disabled::INFO);
        parent.into_iter().chain(disabled)
    }
}

/// Some values, followed by those of a placement.
struct Placed<V>(V, Placement);

// SAFETY: `V` keeps the promise for its values, and each of the others is visited once, in a fixed order.
unsafe impl<V: Values> Values for Placed<V> {
    #[inline(always)]
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize)) {
        self.0.visit(visitor);
        if let Some(parent) = &mut self.1.parent {
            Values::visit(parent, visitor);
        }
        if let Some(disabled) = &mut self.1.disabled {
            Values::visit(disabled, visitor);
        }
    }
}

/// Lists a new child with its parent once it is alive, even if its hook or a `default()` then panics.
struct Listing<'w> {
    world: &'w mut World,
    parent: Option<Entity>,
    child: Entity,
}

impl Drop for Listing<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(parent) = self.parent
            && self.world.contains(self.child)
        {
            self.world.list_child(parent, self.child);
        }
    }
}

impl World {
    /// Spawns an entity as the last child of `parent`. It has its [`Parent`] from the start, so the
    /// commands of its hooks find it in the hierarchy. Under a disabled parent it is hidden.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[component] struct Ship; #[component] struct Turret;
    /// let mut world = World::new();
    /// let ship = world.spawn(Ship);
    /// let turret = world.spawn_child(ship, Turret)?;
    /// assert!(world.descendants(ship).eq([turret]));
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if `parent` is dead or despawned, or if a component that the bundle `requires` breaks the
    /// entity's kind.
    #[inline]
    #[doc(alias("with_child", "with_children"))]
    pub fn spawn_child<B: Bundle>(&mut self, parent: Entity, bundle: B) -> Result<Entity, Error> {
        const { assert_spawnable(&B::PARTS) };
        own!(bundle);
        let (edge, placement) = self.child_edge::<B>(parent)?;
        let child = self.storage.entities.allocator.take();
        // SAFETY: the edge is for spawning `B` with this placement.
        unsafe { self.spawn_placed(child, edge, bundle, placement) };
        self.apply_hook_commands();
        Ok(child)
    }

    /// Makes the reserved `child` alive, or gives its id up.
    #[inline]
    pub(in crate::world) fn spawn_reserved_child<B: Bundle>(
        &mut self,
        child: Entity,
        parent: Entity,
        bundle: Owned<'_, B>,
    ) -> Result<(), Error> {
        let planned = self.child_edge::<B>(parent);
        let (edge, placement) = planned.inspect_err(|_| self.storage.entities.release(child))?;
        // SAFETY: the edge is for spawning `B` with this placement.
        unsafe { self.spawn_placed(child, edge, bundle, placement) };
        Ok(())
    }

    #[inline]
    fn child_edge<B: Bundle>(&mut self, parent: Entity) -> Result<(EdgeId, Placement), Error> {
        self.require_present(parent, "spawn_child")?;
        let placement = self.placement(Some(parent), false);
        let edge = match placement.disabled {
            None => self.insert_edge::<(B, Parent)>(None),
            Some(_) => self.insert_edge::<(B, Parent, Disabled)>(None),
        };
        Ok((edge?, placement))
    }

    /// The placement of a root, or of the next child of `parent`, which is alive and does not linger.
    #[inline]
    pub(super) fn placement(&self, parent: Option<Entity>, is_disabled: bool) -> Placement {
        let is_hidden = is_disabled || parent.is_some_and(|it| self.has::<Disabled>(it));
        Placement {
            parent: parent.map(|parent| self.parent_for_next_child(parent)),
            disabled: is_hidden.then(|| Disabled::new(is_disabled)),
        }
    }

    /// Makes the reserved `entity` alive, and leaves the commands of hooks queued.
    ///
    /// # Safety
    /// This world planned `edge`, with no source, for the types of `values` and then of `placement`.
    #[inline]
    pub(super) unsafe fn spawn_placed(
        &mut self,
        entity: Entity,
        edge: EdgeId,
        values: impl Values,
        placement: Placement,
    ) {
        let listing = Listing {
            world: self,
            parent: placement.parent.as_ref().map(Parent::get),
            child: entity,
        };
        let (mut edit, edges) = listing.world.edit_and_edges();
        // SAFETY: the caller planned the edge for just these values.
        unsafe { edit.spawn(entity, edges.inserts.get(edge), Placed(values, placement)) };
    }
}

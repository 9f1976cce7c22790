//! Entities and trees whose components are known only at run time.

use core::{fmt, mem};

use super::bundle::Bundle;
use super::erased::ErasedComponents;
use super::tree::{Node, Tree};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::storage::owned::own;
use crate::world::World;

/// Collects components for one entity, when the set is known only at run time, and builders for its
/// children.
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Health(u32);
/// # #[component] struct Boss;
/// # let (mut world, level) = (World::new(), 10);
/// let mut enemy = EntityBuilder::new();
/// enemy.add(Health(20));
/// if level == 10 {
///     enemy.add((Boss, Health(500)));
/// }
/// let enemy = enemy.spawn(&mut world)?;
/// assert_eq!(world.get::<Health>(enemy).unwrap().0, 500);
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Default)]
#[doc(alias = "DynamicBundle")]
pub struct EntityBuilder {
    components: ErasedComponents,
    children: Vec<Self>,
}

impl EntityBuilder {
    /// A builder with no components.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a component or a bundle. Each value replaces an earlier one of its type.
    #[inline]
    pub fn add<B: Bundle>(&mut self, bundle: B) -> &mut Self {
        own!(bundle);
        self.components.merge(bundle);
        self
    }

    /// Does what [`add`](Self::add) does, by value.
    #[must_use = "this gives the builder back: to change it in place, use `add`"]
    #[inline]
    pub fn with<B: Bundle>(mut self, bundle: B) -> Self {
        own!(bundle);
        self.components.merge(bundle);
        self
    }

    /// Adds a last child, with its own children. A tree may have any depth.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[component] struct Ship; #[component] struct Turret; #[component] struct Barrel;
    /// let part = EntityBuilder::new;
    /// let mut world = World::new();
    /// let ship = part()
    ///     .with(Ship)
    ///     .with_child(part().with(Turret).with_child(part().with(Barrel)))
    ///     .with_child(part().with(Turret))
    ///     .spawn(&mut world)?;
    /// assert_eq!(world.descendants(ship).count(), 3);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    #[must_use = "this gives the builder back, with the child"]
    #[doc(alias("children", "with_children"))]
    pub fn with_child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    /// Spawns the entity and then its descendants, depth first, and leaves the builder empty, with its
    /// memory for the next entity. The commands of hooks apply once all are there.
    ///
    /// # Errors
    /// Fails if the components of any entity have two kinds or break an `on(..)`. It then spawns
    /// nothing, and keeps everything.
    pub fn spawn(&mut self, world: &mut World) -> Result<Entity, Error> {
        let root = self.spawn_as(world, None)?;
        world.apply_hook_commands();
        Ok(root)
    }

    /// Makes the reserved `root` alive, or gives its id up.
    pub(in crate::world) fn spawn_reserved(
        mut self,
        world: &mut World,
        root: Entity,
    ) -> Result<(), Error> {
        let spawned = self.spawn_as(world, Some(root)).map(drop);
        spawned.inspect_err(|_| world.storage.entities.release(root))
    }

    /// Spawns the root with the id that is reserved for it, or else with a new one.
    #[inline]
    fn spawn_as(&mut self, world: &mut World, root: Option<Entity>) -> Result<Entity, Error> {
        let id =
            |world: &mut World| root.unwrap_or_else(|| world.storage.entities.allocator.take());
        if !self.children.is_empty() {
            self.check(world)?;
            let root = id(world);
            return Ok(mem::take(self).into_tree().spawn(world, vec![root])[0]);
        }
        let edge = world.erased_edge(None, self.components.types())?;
        let (root, (mut edit, edges)) = (id(world), world.edit_and_edges());
        // SAFETY: the edge is for spawning just these values.
        unsafe { edit.spawn(root, edges.inserts.get(edge), self.components.take_all()) };
        Ok(root)
    }

    fn check(&self, world: &World) -> Result<(), Error> {
        let (mut next, mut pending) = (Some(self), Vec::new());
        while let Some(builder) = next {
            world.check_spawn(builder.components.types())?;
            pending.extend(builder.children.iter().rev());
            next = pending.pop();
        }
        Ok(())
    }

    fn into_tree(self) -> Tree {
        let (mut tree, mut next, mut pending) = (Tree::default(), Some((self, None)), Vec::new());
        while let Some((mut builder, parent)) = next {
            let position = Some(tree.nodes.len());
            tree.nodes.push(Node {
                parent,
                components: builder.components.types().len(),
                is_disabled: false,
            });
            tree.components.append(mem::take(&mut builder.components));
            pending.extend(builder.children.drain(..).rev().map(|it| (it, position)));
            next = pending.pop();
        }
        tree
    }
}

/// Takes the tree apart in a loop, since the compiler's own code would recurse on its depth.
impl Drop for EntityBuilder {
    fn drop(&mut self) {
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}

/// The names of the root's components, and the number of its children if it has any.
impl fmt::Debug for EntityBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.components.types().map(|info| (info.value.name)()))
            .finish()?;
        match self.children.len() {
            0 => Ok(()),
            1 => f.write_str(" with 1 child"),
            count => write!(f, " with {count} children"),
        }
    }
}

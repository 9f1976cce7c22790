//! Spawning a whole hierarchy of erased values, for builders and clones.

use super::erased::ErasedComponents;
use crate::meta::entity::Entity;
use crate::world::World;

/// Entities that are yet to be spawned, with the root first and each parent before its children.
///
/// Whoever fills it first makes sure that the world accepts the components of each entity. So
/// spawning it cannot be refused halfway.
#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// Those of each node in turn. No node has a type twice, or one that the world keeps itself.
    pub(super) components: ErasedComponents,
}

/// One entity of a [`Tree`]. Siblings keep the order of their nodes.
pub(super) struct Node {
    /// The position of the parent's node.
    pub(super) parent: Option<usize>,
    /// How many of the tree's components are its own.
    pub(super) components: usize,
    /// It is disabled on its own.
    pub(super) is_disabled: bool,
}

impl Tree {
    /// Spawns the entities, the first with the reserved id `root`, and gives their ids by position.
    /// It leaves the commands of hooks queued, so that they find the whole tree.
    pub(super) fn spawn(mut self, world: &mut World, root: Entity) -> Vec<Entity> {
        let (mut entities, mut types) = (Vec::with_capacity(self.nodes.len()), Vec::new());
        for node in self.nodes {
            let placement = world.placement(node.parent.map(|at| entities[at]), node.is_disabled);
            types.clear();
            types.extend(self.components.types().take(node.components));
            types.extend(placement.types());
            let edge = world.erased_edge(None, &types).expect("it was checked");
            let entity = match entities.is_empty() {
                true => root,
                false => world.storage.entities.allocator.take(),
            };
            let values = self.components.take(node.components);
            // SAFETY: the edge was planned, with no source, for the types of these values and then
            // those of the placement.
            unsafe { world.spawn_placed(entity, edge, values, placement) };
            entities.push(entity);
        }
        entities
    }
}

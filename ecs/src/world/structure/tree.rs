//! Spawning a whole hierarchy of erased values, for builders and clones.

use super::erased::ErasedComponents;
use crate::meta::entity::Entity;
use crate::world::World;

/// Entities that are yet to be spawned, with a root first and each parent before its children.
///
/// Whoever fills it first makes sure that the world accepts the components of each entity. So
/// spawning it cannot be refused halfway.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// Those of each node in turn. No node has a type twice, or one that the world keeps itself.
    pub(crate) components: ErasedComponents,
}

/// One entity of a [`Tree`]. Siblings keep the order of their nodes.
#[derive(Clone)]
pub(crate) struct Node {
    /// The position of the parent's node.
    pub(crate) parent: Option<usize>,
    /// How many of the tree's components are its own.
    pub(crate) components: usize,
    /// It is disabled on its own.
    pub(crate) is_disabled: bool,
}

impl Tree {
    /// Spawns the entities, the first ones with the reserved ids in `entities`, and gives all ids by
    /// position. It leaves the commands of hooks queued, so that they find the whole tree.
    pub(crate) fn spawn(mut self, world: &mut World, mut entities: Vec<Entity>) -> Vec<Entity> {
        entities.reserve(self.nodes.len() - entities.len());
        for (position, node) in self.nodes.into_iter().enumerate() {
            let placement = world.placement(node.parent.map(|at| entities[at]), node.is_disabled);
            let types = self.components.types().take(node.components);
            let edge = world.erased_edge(None, types.chain(placement.types()));
            let edge = edge.expect("it was checked");
            if position == entities.len() {
                entities.push(world.storage.entities.allocator.take());
            }
            let values = self.components.take(node.components);
            // SAFETY: the edge was planned, with no source, for the types of these values and then
            // those of the placement.
            unsafe { world.spawn_placed(entities[position], edge, values, placement) };
        }
        entities
    }
}

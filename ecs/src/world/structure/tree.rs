//! Spawning a whole hierarchy of erased values, for builders and clones.

use super::erased::{ErasedComponent, Unboxed};
use crate::meta::entity::Entity;
use crate::world::World;

/// Entities that are yet to be spawned, with the root first and each parent before its children.
///
/// Whoever fills it first makes sure that the world accepts the components of each entity. So
/// spawning it cannot be refused halfway.
#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// Those of each node in turn.
    components: Vec<ErasedComponent>,
}

struct Node {
    /// The position of the parent's node.
    parent: Option<usize>,
    components: usize,
    is_disabled: bool,
}

impl Tree {
    /// Adds an entity, as the last child of the one at the position `parent`. It has no type twice,
    /// and none that the world keeps itself.
    pub(super) fn push(
        &mut self,
        parent: Option<usize>,
        is_disabled: bool,
        components: impl IntoIterator<Item = ErasedComponent>,
    ) -> usize {
        let before = self.components.len();
        self.components.extend(components);
        self.nodes.push(Node {
            parent,
            components: self.components.len() - before,
            is_disabled,
        });
        self.nodes.len() - 1
    }

    /// Spawns the entities, the first with the reserved id `root`, and gives their ids by position.
    /// It leaves the commands of hooks queued, so that they find the whole tree.
    pub(super) fn spawn(self, world: &mut World, root: Entity) -> Vec<Entity> {
        let mut entities = Vec::with_capacity(self.nodes.len());
        let mut components = self.components.into_iter();
        let (mut types, mut memory) = (Vec::new(), Vec::new());
        for node in self.nodes {
            let placement = world.placement(node.parent.map(|at| entities[at]), node.is_disabled);
            let own = &components.as_slice()[..node.components];
            types.clear();
            types.extend(own.iter().map(ErasedComponent::info));
            types.extend(placement.types());
            let edge = world.erased_edge(None, &types).expect("it was checked");
            let entity = match entities.is_empty() {
                true => root,
                false => world.storage.entities.allocator.take(),
            };
            let values = Unboxed::new(components.by_ref().take(node.components), &mut memory);
            // SAFETY: the edge was planned, with no source, for the types of these values and then
            // those of the placement.
            unsafe { world.spawn_placed(entity, edge, values, placement) };
            entities.push(entity);
        }
        entities
    }
}

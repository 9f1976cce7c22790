//! Copying an entity, with its descendants and their links.

use rustc_hash::FxHashMap;

use super::disable::Disabled;
use super::erased::ErasedComponents;
use super::tree::{Node, Tree};
use crate::error::Error;
use crate::meta::data::Role;
use crate::meta::entity::Entity;
use crate::world::World;
use crate::world::component::ComponentInfo;

impl World {
    /// Copies `entity` and its descendants, and gives the copy of `entity`, which is a root.
    ///
    /// The copies are spawned like any entity, with hooks and `requires`. `cleanup` components are left
    /// out, and a `transient` value that is not `Clone` becomes its `Default`. `Entity` fields still name
    /// the originals. A copy is disabled if its original was disabled [on its own](Disabled::is_own).
    ///
    /// Links from the subtree are copied, and those inside it join the copies. A link that would end
    /// another is left out. If a `clone()` panics, nothing has changed.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] #[derive(Clone)] struct Hull(u32);
    ///
    /// let mut world = World::new();
    /// let ship = world.spawn(Hull(100));
    /// world.spawn_child(ship, Hull(20))?;
    /// let twin = world.clone_entity(ship)?;
    /// assert_eq!(world.get::<Hull>(twin).unwrap().0, 100);
    /// assert_eq!((world.descendants(twin).count(), world.len()), (1, 4));
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if `entity` is dead or despawned, or if a component or a link that would be copied is
    /// neither `Clone` nor `transient`.
    #[doc(alias("clone_and_spawn", "duplicate", "instantiate"))]
    pub fn clone_entity(&mut self, entity: Entity) -> Result<Entity, Error> {
        self.require_present(entity, "clone_entity")?;
        let (originals, mut tree) = self.outline(entity)?;
        let (mut positions, mut links) = (FxHashMap::default(), Vec::new());
        if let Some(upkeep) = self.link_upkeep {
            positions.extend(originals.iter().copied().zip(0_usize..));
            let is_copied = |entity| positions.contains_key(&entity);
            let (extensions, observers) = (&self.extensions, &mut self.observers);
            links = upkeep.copy_links(extensions, observers, &originals, &is_copied)?;
        }
        for original in &originals {
            self.copied_values(*original).for_each(|(info, value)| {
                // SAFETY: the value is a live one of this type, `&mut self` bars writers, and `push`
                // gives room for another.
                unsafe { (tree.components).push(info, |room| info.value.copy(value, room)) }
            });
        }

        let root = self.storage.entities.allocator.take();
        let copies = tree.spawn(self, vec![root]);
        if let Some(upkeep) = self.link_upkeep {
            for (ends, data) in links {
                let ends = ends.map(|end| positions.get(&end).map_or(end, |at| copies[*at]));
                let born = self.storage.take_ticks(0);
                upkeep.add_copy(&self.extensions, &mut self.observers, (ends, data), born);
            }
        }
        self.apply_hook_commands();
        Ok(root)
    }

    /// `root` and its descendants, depth first, and a tree with their nodes and room for their values.
    /// The world accepts that tree, since it has accepted each original and kinds never change.
    fn outline(&self, root: Entity) -> Result<(Vec<Entity>, Tree), Error> {
        let (mut originals, mut nodes) = (Vec::new(), Vec::new());
        let (mut count, mut bytes) = (0, 0);
        let mut pending = vec![(root, None)];
        while let Some((entity, parent)) = pending.pop() {
            let (before, position) = (count, Some(nodes.len()));
            self.copied_values(entity).try_for_each(|(info, _)| {
                let ty = &info.value;
                (count, bytes) = (count + 1, bytes + ty.layout.size());
                (ty.can_copy().then_some(())).ok_or_else(|| Error::NotClone { name: (ty.name)() })
            })?;
            originals.push(entity);
            nodes.push(Node {
                parent,
                components: count - before,
                is_disabled: self.get(entity).is_some_and(Disabled::is_own),
            });
            pending.extend(self.children_of(entity).rev().map(|it| (it, position)));
        }
        let components = ErasedComponents::with_capacity(count, bytes);
        Ok((originals, Tree { nodes, components }))
    }

    /// The type and the address of each component of `entity` that its copy gets.
    pub(crate) fn copied_values(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = (&'static ComponentInfo, *mut u8)> {
        let location = self.storage.entities.locate(entity);
        let cells = (self.storage).cells(location.expect("a hierarchy holds only live entities"));
        cells
            .map(|(id, column, row)| (self.info(id), column.at(row)))
            .filter(|(info, _)| matches!(info.options().role, Role::Plain | Role::Kind))
    }
}

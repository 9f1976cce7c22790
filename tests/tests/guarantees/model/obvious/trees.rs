//! Trees and clones in the obvious world.

use std::collections::BTreeMap;

use ecs::Entity;

use super::{Obvious, Outcome, Refusal};
use crate::model::data::Part;
use crate::model::trees::Sketch;

impl Obvious {
    /// `root` and its descendants, depth first. It is empty for an entity that is dead or lingers.
    pub fn subtree(&self, root: Entity) -> Vec<Entity> {
        let Some(thing) = self.things.get(&root).filter(|it| !it.lingering) else {
            return Vec::new();
        };
        let below = thing.children.iter().flat_map(|it| self.subtree(*it));
        [root].into_iter().chain(below).collect()
    }

    pub fn build(
        &mut self,
        sketch: &Sketch,
        value: u32,
        ids: &mut impl Iterator<Item = Entity>,
    ) -> Entity {
        let entity = ids.next().expect("each entity was spawned");
        self.spawn(entity, &sketch.0, value);
        for child in &sketch.1 {
            let child = self.build(child, value, ids);
            self.set_parent(child, Some(entity)).unwrap();
        }
        entity
    }

    /// Clones a subtree, and gives the number of links that it has copied.
    pub fn copy(&mut self, originals: &[Entity], ids: &[Entity]) -> usize {
        assert_eq!(originals.len(), ids.len());
        let copies = BTreeMap::from_iter(originals.iter().copied().zip(ids.iter().copied()));
        for (original, &copy) in originals.iter().zip(ids) {
            let thing = self.things[original].clone();
            self.spawn(copy, &[], 0);
            for (part, cell) in thing.cells.iter().filter(|it| *it.0 != Part::Cleanup) {
                self.put(copy, &[*part], cell.value);
            }
            let parent = thing.parent.and_then(|it| copies.get(&it).copied());
            self.set_parent(copy, parent).unwrap();
            self.thing(copy).unwrap().disabled = thing.disabled;
        }
        let (old, end) = (self.ties.all.clone(), |it| *copies.get(&it).unwrap_or(&it));
        for tie in &old {
            let is_from_inside = copies.contains_key(&tie.a)
                || tie.bond.is("symmetric") && copies.contains_key(&tie.b);
            let mut tried = self.ties.clone();
            if is_from_inside
                && tried.link(tie.bond, end(tie.a), end(tie.b), tie.value)
                && tried.all.len() > self.ties.all.len()
            {
                self.ties = tried;
            }
        }
        self.ties.all.len() - old.len()
    }

    pub fn move_child(&mut self, child: Entity, index: usize) -> Outcome {
        let parent = self.present(child)?.parent.ok_or(Refusal::Other)?;
        let siblings = &mut self.thing(parent)?.children;
        siblings.retain(|it| *it != child);
        siblings.insert(index.min(siblings.len()), child);
        Ok(())
    }
}

//! Checking the hierarchy that a save describes.

use super::{Children, Parent};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::storage::loader::check;
use crate::world::World;
use crate::world::structure::despawn::Despawned;
use crate::world::structure::disable::Disabled;

const UNLISTED: u32 = u32::MAX;

impl Parent {
    pub(super) fn loaded(entity: Entity) -> Self {
        let slot = UNLISTED;
        Self { entity, slot }
    }
}

impl Children {
    pub(super) fn loaded(children: Vec<Entity>) -> Self {
        Self {
            first: 0,
            len: children.len() as u32,
            slots: children.into_iter().map(Some).collect(),
        }
    }
}

impl World {
    /// Tells each loaded child its place in its parent's list. Fails unless both sides agree, there is
    /// no cycle, and just the right entities are hidden.
    pub(in crate::world) fn link_hierarchy(&mut self) -> Result<(), Error> {
        let (mut listed, mut reached) = (0, 0);
        let parents = self.holders::<Children>();
        for &parent in &parents {
            let children: Vec<_> = self.children_of(parent).collect();
            check(
                !children.is_empty() && !self.has::<Despawned>(parent),
                "it has a parent that can be none",
            )?;
            let is_hidden = self.has::<Disabled>(parent);
            for (child, slot) in children.into_iter().zip(0..) {
                let may_be_child =
                    !self.has::<Despawned>(child) && (!is_hidden || self.has::<Disabled>(child));
                let link = self.write_unrecorded::<Parent>(child);
                let link =
                    link.filter(|it| may_be_child && it.entity == parent && it.slot == UNLISTED);
                check(
                    link.map(|it| it.slot = slot).is_some(),
                    "a parent and its child disagree",
                )?;
                listed += 1;
            }
        }
        check(
            listed == self.holders::<Parent>().len(),
            "a parent does not list its child",
        )?;
        for root in parents.into_iter().filter(|it| !self.has::<Parent>(*it)) {
            reached += self.descendants(root).count();
        }
        check(reached == listed, "its hierarchy has a cycle")?;
        let has_cause = |entity: Entity| {
            let is_own = self.get(entity).is_some_and(Disabled::is_own);
            let is_inherited = self
                .parent_of(entity)
                .is_some_and(|it| self.has::<Disabled>(it));
            (is_own || is_inherited) && !self.has::<Despawned>(entity)
        };
        check(
            self.holders::<Disabled>().into_iter().all(has_cause),
            "an entity is hidden for no reason",
        )
    }
}

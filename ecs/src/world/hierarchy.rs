//! Parents and children. Both sides are right after every call, and nothing recurses on depth.

use core::{fmt, iter, slice};

use super::World;
use super::component::managed;
use super::despawn::Despawned;
use crate::error::Error;
use crate::storage::entity::Entity;

/// The parent of an entity. Change it with [`World::set_parent`].
pub struct Parent {
    entity: Entity,
    /// Where the parent's `Children` lists this entity.
    slot: u32,
}

managed!(Parent, |it| Parent {
    entity: it.entity,
    slot: it.slot
});

impl Parent {
    /// The parent's id.
    #[inline]
    pub fn get(&self) -> Entity {
        self.entity
    }
}

impl fmt::Debug for Parent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Parent").field(&self.entity).finish()
    }
}

/// The children of an entity, oldest first. An entity with no children lacks this component.
pub struct Children {
    /// A child that leaves makes a gap, so that leaving takes constant time and keeps the order.
    slots: Vec<Option<Entity>>,
    len: usize,
}

managed!(Children, |it| Children {
    slots: it.slots.clone(),
    len: it.len
});

impl Children {
    /// The children, in the order in which they were attached.
    #[inline]
    pub fn iter(&self) -> iter::Flatten<iter::Copied<slice::Iter<'_, Option<Entity>>>> {
        self.slots.iter().copied().flatten()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Always `false`: the component goes with the last child.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `entity` is one of them. It takes time in proportion to their number.
    pub fn contains(&self, entity: Entity) -> bool {
        self.slots.contains(&Some(entity))
    }
}

impl<'a> IntoIterator for &'a Children {
    type Item = Entity;
    type IntoIter = iter::Flatten<iter::Copied<slice::Iter<'a, Option<Entity>>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Children {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Children")?;
        f.debug_list().entries(self).finish()
    }
}

impl World {
    /// Makes `child` the last child of `parent`, or a root. Giving the parent that it has does nothing.
    ///
    /// Its local transform stays, so its world pose changes. Under a disabled parent it is hidden.
    ///
    /// # Errors
    /// Fails if either entity is dead or despawned, or if `parent` is `child` or one of its descendants.
    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<(), Error> {
        self.check_parent(child, parent)?;
        if self.parent_of(child) == parent {
            return Ok(());
        }
        self.leave_parent(child);
        match parent {
            Some(parent) => {
                let slot = self.list_child(parent, child)?;
                self.attach(
                    child,
                    Parent {
                        entity: parent,
                        slot,
                    },
                )?;
                self.storage.mark_inserted(child);
            }
            None => self.detach::<Parent>(child)?,
        }
        self.inherit_disabled(child);
        Ok(())
    }

    /// The parent of `entity`, then its parent, and so on up to a root.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        iter::successors(self.parent_of(entity), |entity| self.parent_of(*entity))
    }

    /// The descendants of `entity`, depth first, each before its own children.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let mut levels: Vec<_> = self
            .get::<Children>(entity)
            .map(Children::iter)
            .into_iter()
            .collect();
        iter::from_fn(move || {
            loop {
                if let Some(next) = levels.last_mut()?.next() {
                    levels.extend(self.get::<Children>(next).map(Children::iter));
                    return Some(next);
                }
                levels.pop();
            }
        })
    }

    /// Fails where [`set_parent`](Self::set_parent) would.
    pub(crate) fn check_parent(&self, child: Entity, parent: Option<Entity>) -> Result<(), Error> {
        self.require_present(child, "set_parent")?;
        let Some(parent) = parent else { return Ok(()) };
        self.require_present(parent, "set_parent")?;
        // A descendant is never deeper than the subtree is large, so the shorter walk settles it.
        // That keeps building a chain linear, from either end.
        let mut walk = self.ancestors(parent).zip(self.descendants(child));
        if parent == child || walk.any(|(ancestor, _)| ancestor == child) {
            return Err(Error::Cycle { child, parent });
        }
        Ok(())
    }

    /// Fails unless `entity` is alive and not lingering.
    pub(super) fn require_present(
        &self,
        entity: Entity,
        subject: &'static str,
    ) -> Result<(), Error> {
        let location = self.locate(entity, subject)?;
        if self.storage.table(location.table).has::<Despawned>() {
            return Err(Error::Despawned { entity, subject });
        }
        Ok(())
    }

    pub(crate) fn parent_of(&self, entity: Entity) -> Option<Entity> {
        self.get::<Parent>(entity).map(Parent::get)
    }

    pub(super) fn children_of(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.get::<Children>(entity).into_iter().flatten()
    }

    /// Takes `entity` out of its hierarchy, ahead of its despawning. Its children become roots.
    pub(super) fn unlink(&mut self, entity: Entity) {
        const LIVE: &str = "a hierarchy holds only live entities";
        if self.has::<Parent>(entity) {
            self.leave_parent(entity);
            self.detach::<Parent>(entity).expect(LIVE);
        }
        if let Some(children) = self.write::<Children>(entity) {
            for child in core::mem::take(&mut children.slots).into_iter().flatten() {
                self.detach::<Parent>(child).expect(LIVE);
                self.inherit_disabled(child);
            }
            self.detach::<Children>(entity).expect(LIVE);
        }
    }

    fn list_child(&mut self, parent: Entity, child: Entity) -> Result<u32, Error> {
        if let Some(children) = self.write::<Children>(parent) {
            children.slots.push(Some(child));
            children.len += 1;
            return Ok((children.slots.len() - 1) as u32);
        }
        self.attach(
            parent,
            Children {
                slots: vec![Some(child)],
                len: 1,
            },
        )?;
        self.storage.mark_inserted(parent);
        Ok(0)
    }

    /// Takes `child` off its parent's list. Its own `Parent` is left for the caller to change.
    fn leave_parent(&mut self, child: Entity) {
        const LISTED: &str = "a parent lists its child";
        let Some(&Parent {
            entity: parent,
            slot,
        }) = self.get(child)
        else {
            return;
        };
        let children = self.write::<Children>(parent).expect(LISTED);
        children.slots[slot as usize] = None;
        children.len -= 1;
        if children.len == 0 {
            self.detach::<Children>(parent).expect(LISTED);
        } else if children.len * 2 < children.slots.len() {
            let mut slots = core::mem::take(&mut children.slots);
            slots.retain(Option::is_some);
            for (slot, sibling) in (0..).zip(slots.iter().flatten()) {
                self.write_unrecorded::<Parent>(*sibling)
                    .expect(LISTED)
                    .slot = slot;
            }
            self.write::<Children>(parent).expect(LISTED).slots = slots;
        }
    }
}

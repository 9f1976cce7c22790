//! Parents and children. Both sides are right after every call, and nothing recurses on depth.

#[cfg(feature = "serde")]
mod saved;

use core::ops::Range;
use core::{fmt, iter, slice};

use super::World;
use super::component::managed;
use super::structure::despawn::Despawned;
use crate::error::Error;
use crate::meta::entity::Entity;

const LISTED: &str = "a parent lists its child";

/// The parent of an entity. Change it with [`World::set_parent`].
///
/// It cannot be made, cloned, written or removed by hand, so it always agrees with [`Children`].
///
/// ```compile_fail,E0451
/// # use ecs::prelude::*;
/// let mut world = World::new();
/// let entity = world.spawn(());
/// world.spawn(Parent { entity, slot: 0 });
/// ```
#[doc(alias = "ChildOf")]
pub struct Parent {
    entity: Entity,
    /// Where the parent's `Children` lists this entity.
    slot: u32,
}

managed!(
    Parent,
    |it| Parent { ..*it },
    Entity,
    Parent::get,
    Parent::loaded
);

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

/// The children of an entity, in order. An entity with no children lacks this component.
pub struct Children {
    /// A child that leaves makes a gap, so that leaving takes constant time and keeps the order.
    /// The last slot is never a gap.
    slots: Vec<Option<Entity>>,
    /// The first slot that is no gap, so that finding the oldest child takes constant time too.
    first: u32,
    len: u32,
}

managed!(
    Children,
    |it| Children {
        slots: it.slots.clone(),
        ..*it
    },
    Vec<Entity>,
    |it| it.iter().collect(),
    Children::loaded
);

impl Children {
    /// The children, in the order in which they were attached, or that [`World::move_child`] has given them.
    #[inline]
    pub fn iter(&self) -> ChildIter<'_> {
        ChildIter {
            slots: self.slots[self.first as usize..].iter(),
            len: self.len(),
        }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Always `false`: the component goes with the last child.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `entity` is one of them. It takes time in proportion to their number.
    pub fn contains(&self, entity: Entity) -> bool {
        self.iter().any(|child| child == entity)
    }

    /// Makes a gap at `slot`.
    fn vacate(&mut self, slot: u32) {
        self.slots[slot as usize] = None;
        self.len -= 1;
        while self.slots.pop_if(|last| last.is_none()).is_some() {}
        self.first = self.first.min(self.slots.len() as u32);
        while self.slots.get(self.first as usize) == Some(&None) {
            self.first += 1;
        }
    }

    /// Takes the slots, gaps and all.
    fn take(&mut self) -> Vec<Option<Entity>> {
        self.first = 0;
        core::mem::take(&mut self.slots)
    }
}

/// The iterator of [`Children::iter`].
#[derive(Clone, Debug)]
pub struct ChildIter<'a> {
    slots: slice::Iter<'a, Option<Entity>>,
    /// The number of `slots` that are not gaps.
    len: usize,
}

impl Iterator for ChildIter<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.len = self.len.checked_sub(1)?;
        self.slots.find_map(|slot| *slot)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl DoubleEndedIterator for ChildIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Entity> {
        self.len = self.len.checked_sub(1)?;
        *self.slots.rfind(|slot| slot.is_some())?
    }
}

impl ExactSizeIterator for ChildIter<'_> {}
impl iter::FusedIterator for ChildIter<'_> {}

impl<'a> IntoIterator for &'a Children {
    type Item = Entity;
    type IntoIter = ChildIter<'a>;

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

/// Walks below `entity` depth first, with a stack of its own.
pub(crate) fn descendants<'a>(
    entity: Entity,
    children: impl Fn(Entity) -> Option<&'a Children>,
) -> impl Iterator<Item = Entity> {
    let (mut level, mut above) = (children(entity).map(Children::iter), Vec::new());
    iter::from_fn(move || {
        loop {
            if let Some(next) = level.as_mut()?.next() {
                if let Some(below) = children(next) {
                    above.extend(level.replace(below.iter()));
                }
                return Some(next);
            }
            level = above.pop();
        }
    })
}

impl World {
    /// Frees the spare room of each list of children.
    pub(super) fn shrink_children(&mut self) {
        let parents = self
            .storage
            .tables()
            .iter()
            .filter(|it| it.has::<Children>());
        for parent in Vec::from_iter(parents.flat_map(|it| it.rows.entities()).copied()) {
            let children = self.write_unrecorded::<Children>(parent);
            children.expect("its table has them").slots.shrink_to_fit();
        }
    }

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
                let component = self.parent_for_next_child(parent);
                self.list_child(parent, child);
                self.attach(child, component)?;
                self.storage.mark_inserted(child);
            }
            None => self.detach::<Parent>(child)?,
        }
        self.inherit_disabled(child);
        Ok(())
    }

    /// Gives `child` the place `index` among its siblings, or the last place if there are fewer. The
    /// others keep their order. If it moves, that counts as a change to its parent's [`Children`].
    ///
    /// It takes time in the number of siblings that it passes, or in all of them if one has left since
    /// the last call.
    ///
    /// # Errors
    /// Fails if `child` is dead or despawned, or is a root.
    #[doc(alias("insert_child", "reorder", "set_sibling_index"))]
    pub fn move_child(&mut self, child: Entity, index: usize) -> Result<(), Error> {
        self.require_present(child, "move_child")?;
        let Some(parent) = self.parent_of(child) else {
            return Err(Error::NoParent { entity: child });
        };
        self.close_gaps(parent);
        let from = self.get::<Parent>(child).expect(LISTED).slot as usize;
        let to = index.min(self.get::<Children>(parent).expect(LISTED).len() - 1);
        if from != to {
            let passed = from.min(to)..from.max(to) + 1;
            let slots = &mut self.write::<Children>(parent).expect(LISTED).slots[passed.clone()];
            if from < to {
                slots.rotate_left(1);
            } else {
                slots.rotate_right(1);
            }
            self.renumber_children(parent, passed);
        }
        Ok(())
    }

    /// The parent of `entity`, then its parent, and so on up to a root.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        iter::successors(self.parent_of(entity), |entity| self.parent_of(*entity))
    }

    /// The descendants of `entity`, depth first, each before its own children.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        descendants(entity, |entity| self.get(entity))
    }

    /// Tells whether `child` could be given this parent, and changes nothing.
    ///
    /// # Errors
    /// Fails where [`set_parent`](Self::set_parent) would.
    pub fn check_parent(&self, child: Entity, parent: Option<Entity>) -> Result<(), Error> {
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
    #[inline]
    pub(crate) fn require_present(
        &self,
        entity: Entity,
        subject: &'static str,
    ) -> Result<(), Error> {
        let location = self.locate(entity, subject)?;
        let table = self.storage.table(location.table);
        // `Despawned` is observed, and the flag is quicker to test.
        if table.observed && table.has::<Despawned>() {
            return Err(Error::Despawned { entity, subject });
        }
        Ok(())
    }

    pub(crate) fn parent_of(&self, entity: Entity) -> Option<Entity> {
        self.get::<Parent>(entity).map(Parent::get)
    }

    pub(super) fn children_of(&self, entity: Entity) -> impl DoubleEndedIterator<Item = Entity> {
        self.get::<Children>(entity).into_iter().flatten()
    }

    /// Takes `entity` out of its hierarchy, ahead of its despawning. Its children become roots.
    pub(super) fn leave_hierarchy(&mut self, entity: Entity) {
        const LIVE: &str = "a hierarchy holds only live entities";
        if self.has::<Parent>(entity) {
            self.leave_parent(entity);
            self.detach::<Parent>(entity).expect(LIVE);
        }
        if let Some(children) = self.write::<Children>(entity) {
            for child in children.take().into_iter().flatten() {
                self.detach::<Parent>(child).expect(LIVE);
                self.inherit_disabled(child);
            }
            self.detach::<Children>(entity).expect(LIVE);
        }
    }

    /// The `Parent` of the child that [`list_child`](Self::list_child) lists next.
    #[inline]
    pub(super) fn parent_for_next_child(&self, parent: Entity) -> Parent {
        Parent {
            entity: parent,
            slot: (self.get::<Children>(parent)).map_or(0, |it| it.slots.len() as u32),
        }
    }

    /// Puts `child` last on the list of `parent`. It runs no code of the user's.
    pub(super) fn list_child(&mut self, parent: Entity, child: Entity) {
        if let Some(children) = self.write::<Children>(parent) {
            children.slots.push(Some(child));
            children.len += 1;
            return;
        }
        let children = Children {
            slots: vec![Some(child)],
            first: 0,
            len: 1,
        };
        (self.attach(parent, children)).expect("a parent is alive, and does not linger");
        self.storage.mark_inserted(parent);
    }

    /// Takes `child` off its parent's list. Its own `Parent` is left for the caller to change.
    fn leave_parent(&mut self, child: Entity) {
        let Some(&Parent {
            entity: parent,
            slot,
        }) = self.get(child)
        else {
            return;
        };
        let children = self.write::<Children>(parent).expect(LISTED);
        children.vacate(slot);
        if children.len == 0 {
            self.detach::<Children>(parent).expect(LISTED);
        } else if children.len() * 2 < children.slots.len() {
            self.close_gaps(parent);
        }
    }

    /// Closes the gaps in the list of `parent`, which users cannot see.
    fn close_gaps(&mut self, parent: Entity) {
        let children = self.write_unrecorded::<Children>(parent).expect(LISTED);
        if children.len() < children.slots.len() {
            children.slots.retain(Option::is_some);
            children.first = 0;
            let all = 0..children.len();
            self.renumber_children(parent, all);
        }
    }

    /// Tells the children in this `range` of slots, which has no gaps, where they now are.
    fn renumber_children(&mut self, parent: Entity, range: Range<usize>) {
        let children = self.write_unrecorded::<Children>(parent).expect(LISTED);
        let slots = core::mem::take(&mut children.slots);
        for (slot, child) in range.clone().zip(slots[range].iter().flatten()) {
            self.write_unrecorded::<Parent>(*child).expect(LISTED).slot = slot as u32;
        }
        let children = self.write_unrecorded::<Children>(parent).expect(LISTED);
        children.slots = slots;
    }
}

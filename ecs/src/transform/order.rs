//! The enabled entities of all hierarchies in one list, parents first.
//!
//! The list is depth first, so a subtree is a range of it. A subtree that is new or has moved is not
//! squeezed in: it is added at the end as a *graft*, and leaves gaps where it was. Only when grafts and
//! gaps have become a fixed share of the list is it laid out afresh, so a change costs time in
//! proportion to its subtree, on average.

use core::ops::Range;

use crate::query::api::Query;
use crate::storage::entity::Entity;
use crate::world::hierarchy::{Children, Parent};

/// How the enabled entities are linked now.
pub(super) type Links<'w> = Query<'w, (Option<&'static Parent>, Option<&'static Children>)>;

/// Beyond every position.
const NOWHERE: u32 = u32::MAX;

/// One place in the list.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// `None` in a gap.
    pub(super) entity: Option<Entity>,
    parent: u32,
    end: u32,
}

impl Node {
    /// The position of its parent. That of a root is beyond the list.
    #[inline]
    pub(super) fn parent(self) -> usize {
        self.parent as usize
    }

    /// Where the range of its descendants ends. Later grafts are not in that range.
    #[inline]
    pub(super) fn end(self) -> usize {
        self.end as usize
    }
}

/// Invariant, which holds however stale the list is:
/// - No entity is listed twice: a node's entity has that node's position in `positions`.
/// - The trunk is a forest in depth-first order: the nodes from one up to its `end` are it and its
///   descendants. So is each graft, except that its first node may have an earlier one as its parent.
#[derive(Clone, Default)]
pub(super) struct Order {
    nodes: Vec<Node>,
    /// By entity slot.
    positions: Vec<u32>,
    /// The number of nodes ahead of the first graft.
    trunk: usize,
    gaps: usize,
    /// Empty between calls: entities still to visit, each with the position of its parent.
    pending: Vec<(Entity, u32)>,
}

impl Order {
    #[inline]
    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(super) fn trunk(&self) -> Range<usize> {
        0..self.trunk
    }

    pub(super) fn grafts(&self) -> Range<usize> {
        self.trunk..self.nodes.len()
    }

    #[inline]
    pub(super) fn position(&self, entity: Entity) -> Option<usize> {
        let position = *self.positions.get(entity.index())? as usize;
        (self.nodes.get(position)?.entity == Some(entity)).then_some(position)
    }

    /// Whether it is time to start afresh, rather than to make this many more changes.
    pub(super) fn is_worn(&self, changes: usize) -> bool {
        self.gaps + self.grafts().len() + changes > self.trunk / 8 + 64
    }

    /// Lays out the trees of `roots` as the trunk, and gives the nodes that were there before.
    pub(super) fn rebuild(
        &mut self,
        roots: impl Iterator<Item = Entity>,
        links: &Links<'_>,
    ) -> Vec<Node> {
        let old = core::mem::take(self).nodes;
        self.nodes.reserve(old.len());
        roots.for_each(|root| self.append(root, NOWHERE, links));
        self.trunk = self.nodes.len();
        old
    }

    /// Takes `entity` and its descendants off the list. It stops at those that are off it already.
    pub(super) fn cut(&mut self, entity: Entity, links: &Links<'_>) {
        self.pending.push((entity, NOWHERE));
        while let Some((entity, _)) = self.pending.pop() {
            if let Some(position) = self.position(entity) {
                self.vacate(position);
                self.visit_children(entity, NOWHERE, links);
            }
        }
    }

    /// Lists `entity`, with its descendants and any ancestors that are missing, unless it is listed,
    /// hidden, or in no hierarchy.
    pub(super) fn graft(&mut self, entity: Entity, links: &Links<'_>) {
        let in_hierarchy = matches!(links.get(entity), Ok((Some(_), _) | (_, Some(_))));
        if !in_hierarchy || self.position(entity).is_some() {
            return;
        }
        let mut top = entity;
        while let Ok((Some(parent), _)) = links.get(top) {
            if let Some(position) = self.position(parent.get()) {
                return self.append(top, position as u32, links);
            }
            top = parent.get();
        }
        self.append(top, NOWHERE, links);
    }

    fn append(&mut self, top: Entity, parent: u32, links: &Links<'_>) {
        let first = self.nodes.len();
        self.pending.push((top, parent));
        while let Some((entity, parent)) = self.pending.pop() {
            let end = u32::try_from(self.nodes.len() + 1).expect("hierarchies fit in 2^32 nodes");
            if !self.visit_children(entity, end - 1, links) {
                continue;
            }
            if entity.index() >= self.positions.len() {
                self.positions.resize(entity.index() + 1, NOWHERE);
            }
            // The slot may still be listed for a root that has died.
            let earlier = core::mem::replace(&mut self.positions[entity.index()], end - 1);
            self.vacate(earlier as usize);
            let entity = Some(entity);
            self.nodes.push(Node {
                entity,
                parent,
                end,
            });
        }
        for position in (first + 1..self.nodes.len()).rev() {
            let node = self.nodes[position];
            let parent = &mut self.nodes[node.parent()];
            parent.end = parent.end.max(node.end);
        }
    }

    /// Makes the children of `entity` the next to visit, oldest first. Tells whether it is enabled.
    fn visit_children(&mut self, entity: Entity, position: u32, links: &Links<'_>) -> bool {
        let Ok((_, children)) = links.get(entity) else {
            return false;
        };
        if let Some(children) = children {
            let children = children.iter().rev();
            self.pending.extend(children.map(|child| (child, position)));
        }
        true
    }

    fn vacate(&mut self, position: usize) {
        if let Some(node) = self.nodes.get_mut(position) {
            self.gaps += usize::from(node.entity.take().is_some());
        }
    }
}

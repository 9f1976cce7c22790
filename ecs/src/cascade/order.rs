//! The enabled entities of all hierarchies in one list, parents first.
//!
//! The list is depth first, so a subtree is a range of it. A subtree that is new or has moved is not
//! squeezed in: it is added at the end as a *graft*, and leaves gaps where it was. Only when grafts and
//! gaps have become a fixed share of the list is it compacted, so a change costs time in
//! proportion to its subtree, on average.
//!
//! The parent of a node is the one whose value it builds on. So an entity that has a parent and no value
//! is a leaf in the list, and its children follow it as its siblings.

use core::ops::Range;

use crate::meta::entity::Entity;
use crate::query::api::Query;
use crate::query::terms::Has;
use crate::storage::bits::BitSet;
use crate::storage::paged::Paged;
use crate::world::component::Component;
use crate::world::hierarchy::{Children, Parent};

/// The terms from which a [`Cascade`](crate::Cascade) learns how entities are related.
///
/// `T` is the component that holds the inherited value. An entity without one passes its parent's value on.
pub type Kinship<'w, T> = (Option<&'w Parent>, Option<&'w Children>, Has<T>);

type Links<'w, 'k, T> = Query<'w, Kinship<'k, T>>;

/// Beyond every position.
const NOWHERE: u32 = u32::MAX;

/// One entry of the list.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "NodeParts", into = "NodeParts")
)]
pub(super) struct OrderNode {
    /// `None` in a gap.
    pub(super) entity: Option<Entity>,
    parent: u32,
    end: u32,
}

/// The fields of a node, without their names.
type NodeParts = (Option<Entity>, u32, u32);

impl From<NodeParts> for OrderNode {
    fn from((entity, parent, end): NodeParts) -> Self {
        Self {
            entity,
            parent,
            end,
        }
    }
}

impl From<OrderNode> for NodeParts {
    fn from(node: OrderNode) -> Self {
        (node.entity, node.parent, node.end)
    }
}

impl OrderNode {
    const GAP: Self = Self {
        entity: None,
        parent: NOWHERE,
        end: 0,
    };

    /// The position of the node's parent. For a root it is beyond the end of the list.
    #[inline]
    pub(super) fn parent(self) -> usize {
        self.parent as usize
    }

    /// The end of the range of the node's descendants. Later grafts are not in that range.
    #[inline]
    pub(super) fn end(self) -> usize {
        self.end as usize
    }
}

/// Invariant, which holds however stale the list is:
/// - No entity is listed twice: `positions` has the position of each node's entity, and no other.
/// - The trunk is a forest in depth-first order: the nodes from one up to its `end` are it and its
///   descendants. So is each graft, except that its first node may have an earlier one as its parent.
#[derive(Clone, Default)]
pub(super) struct HierarchyOrder {
    nodes: Vec<OrderNode>,
    /// Indexed by entity index.
    positions: Paged<u32>,
    /// The length of the *trunk*: the nodes before the first graft.
    trunk: usize,
    gaps: usize,
    /// Empty between calls: entities still to visit, each with the position of its parent.
    pending: Vec<(Entity, u32)>,
}

impl HierarchyOrder {
    /// The list of these `nodes`, if they keep the invariant and their ids do not lie too far apart.
    #[cfg(feature = "serde")]
    pub(super) fn of(nodes: Vec<OrderNode>, trunk: usize) -> Option<Self> {
        use crate::storage::paged::{count_pages, most_pages};

        let slots = nodes.iter().filter_map(|it| Some(it.entity?.index()));
        (trunk <= nodes.len() && count_pages(slots) <= most_pages(nodes.len())).then_some(())?;
        let (mut order, mut ancestors) = (Self::default(), Vec::<usize>::new());
        for (position, node) in nodes.iter().enumerate() {
            while ancestors
                .pop_if(|it| nodes[*it].end() <= position)
                .is_some()
            {}
            let (has_its_parent, limit) = match ancestors.last() {
                Some(parent) => (node.parent() == *parent, nodes[*parent].end()),
                None if position < trunk => (node.parent == NOWHERE, trunk),
                None => (
                    node.parent == NOWHERE || node.parent() < position,
                    nodes.len(),
                ),
            };
            (has_its_parent && position < node.end() && node.end() <= limit).then_some(())?;
            ancestors.push(position);
            let listed = node.entity.map(|it| order.positions.get_mut(it.index()));
            match listed {
                Some(listed) => {
                    (core::mem::replace(listed, position as u32) == NOWHERE).then_some(())?
                }
                None => order.gaps += 1,
            }
        }
        Some(Self {
            nodes,
            trunk,
            ..order
        })
    }

    #[inline]
    pub(super) fn nodes(&self) -> &[OrderNode] {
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
        let position = self.positions.get(entity.index())? as usize;
        (self.nodes.get(position)?.entity == Some(entity)).then_some(position)
    }

    /// Whether it is time to [`compact`](Self::compact).
    pub(super) fn is_fragmented(&self) -> bool {
        self.gaps.max(self.grafts().len()) > self.nodes.len() / 8 + 32
    }

    /// Closes the gaps and moves the grafts into the trunk, without reading the world. The positions in
    /// `stale` are renumbered to match.
    ///
    /// A root with no descendants, which may be dead, is left out. If it is stale, it is added to
    /// `lone`.
    pub(super) fn compact(&mut self, stale: &mut BitSet, lone: &mut Vec<Entity>) {
        let mut old = core::mem::take(&mut self.nodes);
        // First each `end` becomes the size of the whole subtree, grafts included.
        let mut len = 0;
        old.iter_mut()
            .for_each(|node| node.end = node.entity.is_some().into());
        for position in (0..old.len()).rev() {
            let node = old[position];
            match old
                .get_mut(node.parent())
                .filter(|parent| parent.entity.is_some())
            {
                Some(parent) => parent.end += node.end,
                None => {
                    old[position].parent = NOWHERE;
                    len += if node.end > 1 { node.end } else { 0 };
                }
            }
        }

        // Then, once a node is placed, its `parent` is its new position and its `end` is where its next
        // child goes.
        let was_stale = core::mem::take(stale);
        let mut next_root = 0;
        self.nodes.reserve_exact(len as usize + len as usize / 6);
        self.nodes.resize(len as usize, OrderNode::GAP);
        for position in 0..old.len() {
            let node = old[position];
            let Some(entity) = node.entity else { continue };
            let (parent, next) = match old.get_mut(node.parent()) {
                Some(parent) => (parent.parent, &mut parent.end),
                None if node.end > 1 => (NOWHERE, &mut next_root),
                None => {
                    *self.positions.get_mut(entity.index()) = NOWHERE;
                    lone.extend(was_stale.contains(position).then_some(entity));
                    continue;
                }
            };
            let (new, end) = (*next, *next + node.end);
            *next = end;
            (old[position].parent, old[position].end) = (new, new + 1);
            self.nodes[new as usize] = OrderNode {
                parent,
                end,
                ..node
            };
            *self.positions.get_mut(entity.index()) = new;
            if was_stale.contains(position) {
                stale.insert(new as usize);
            }
        }
        (self.trunk, self.gaps) = (self.nodes.len(), 0);
        if self.nodes.len() < old.len() / 4 {
            self.positions.shrink_to_fit();
            self.pending.shrink_to_fit();
        }
    }

    /// Takes `entity` and its descendants off the list. The walk stops at entities that are not listed.
    pub(super) fn cut<T: Component>(&mut self, entity: Entity, links: &Links<'_, '_, T>) {
        self.pending.push((entity, NOWHERE));
        while let Some((entity, _)) = self.pending.pop() {
            if self.position(entity).is_some() {
                self.vacate(entity);
                self.visit_children(entity, NOWHERE, NOWHERE, links);
            }
        }
    }

    /// Lists `entity`, with its descendants and any ancestors that are missing, unless it is listed,
    /// hidden, or in no hierarchy.
    pub(super) fn graft<T: Component>(&mut self, entity: Entity, links: &Links<'_, '_, T>) {
        let in_hierarchy = matches!(links.get(entity), Ok((Some(_), ..) | (_, Some(_), _)));
        if !in_hierarchy || self.position(entity).is_some() {
            return;
        }
        let mut top = entity;
        while let Ok((Some(parent), ..)) = links.get(top) {
            if let Some(position) = self.position(parent.get()) {
                let base = match links.get(parent.get()) {
                    Ok((Some(_), _, false)) => self.nodes[position].parent,
                    _ => position as u32,
                };
                return self.append(top, base, links);
            }
            top = parent.get();
        }
        self.append(top, NOWHERE, links);
    }

    fn append<T: Component>(&mut self, top: Entity, parent: u32, links: &Links<'_, '_, T>) {
        let first = self.nodes.len();
        self.pending.push((top, parent));
        while let Some((entity, parent)) = self.pending.pop() {
            let end = u32::try_from(self.nodes.len() + 1).expect("hierarchies fit in 2^32 nodes");
            if !self.visit_children(entity, end - 1, parent, links) {
                continue;
            }
            // The entity index may still be listed, for a root that has died.
            self.vacate(entity);
            *self.positions.get_mut(entity.index()) = end - 1;
            let entity = Some(entity);
            self.nodes.push(OrderNode {
                entity,
                parent,
                end,
            });
        }
        for position in (first + 1..self.nodes.len()).rev() {
            let node = self.nodes[position];
            if (first..position).contains(&node.parent()) {
                let parent = &mut self.nodes[node.parent()];
                parent.end = parent.end.max(node.end);
            }
        }
    }

    /// Makes the children of `entity` the next to visit, oldest first. Tells whether it is enabled.
    ///
    /// The children's parent node is at `position`, or at `parent` if `entity` has a parent and no
    /// value.
    fn visit_children<T: Component>(
        &mut self,
        entity: Entity,
        position: u32,
        parent: u32,
        links: &Links<'_, '_, T>,
    ) -> bool {
        let Ok((above, children, has_value)) = links.get(entity) else {
            return false;
        };
        if let Some(children) = children {
            let base = if has_value || above.is_none() {
                position
            } else {
                parent
            };
            self.pending
                .extend(children.iter().rev().map(|child| (child, base)));
        }
        true
    }

    /// Turns the node whose entity has the same index as `entity` into a gap, if there is one.
    fn vacate(&mut self, entity: Entity) {
        let position = core::mem::replace(self.positions.get_mut(entity.index()), NOWHERE);
        if let Some(node) = self.nodes.get_mut(position as usize) {
            node.entity = None;
            self.gaps += 1;
        }
    }
}

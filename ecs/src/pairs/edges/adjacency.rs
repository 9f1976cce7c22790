//! The links of each entity, as doubly linked lists that run through an array beside the links.

use crate::meta::entity::Entity;
use crate::storage::paged::{Paged, Vacancy};

/// The position of a link among its edges. Older links have lower positions.
pub(in crate::pairs) type Position = u32;

/// Stands for no link: the end of a list, or the new position of a link that was removed.
pub(in crate::pairs) const GONE: Position = Position::MAX;

/// Which of an entity's links are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkDirection {
    /// The entity is the source.
    Outgoing,
    /// The entity is the target.
    Incoming,
    /// Either way, as for every link of a `symmetric` relation.
    Both,
}

/// A link's place in the list of its source, and in that of its target.
#[derive(Clone, Copy)]
struct Node {
    entities: [Entity; 2],
    previous: [Position; 2],
    next: [Position; 2],
}

/// The ends of an entity's list of outgoing links, and of its list of incoming ones.
#[derive(Clone, Copy, PartialEq)]
struct Ends {
    first: [Position; 2],
    last: [Position; 2],
}

impl Vacancy for Ends {
    const VACANT: Self = Self {
        first: [GONE; 2],
        last: [GONE; 2],
    };
}

/// Invariant: there is a node for each position. The lists hold exactly the links that were not removed,
/// in ascending order. The links that are listed under one index are all of one entity.
#[derive(Default)]
pub(in crate::pairs) struct Adjacency {
    nodes: Vec<Node>,
    /// By the index of an entity.
    ends: Paged<Ends>,
}

impl Adjacency {
    /// Lists `links`, each of which has its entities and says whether it is live.
    pub(super) fn of(links: impl ExactSizeIterator<Item = ([Entity; 2], bool)>) -> Self {
        let mut adjacency = Self::default();
        adjacency.nodes.reserve(links.len());
        for (entities, is_live) in links {
            if is_live {
                adjacency.push(entities);
            } else {
                adjacency.nodes.push(Node {
                    entities,
                    previous: [GONE; 2],
                    next: [GONE; 2],
                });
            }
        }
        adjacency
    }

    /// Adds a link at the next position.
    #[inline]
    pub(super) fn push(&mut self, entities: [Entity; 2]) {
        let position = self.nodes.len() as Position;
        let mut previous = [GONE; 2];
        for side in 0..2 {
            let ends = self.ends.get_mut(entities[side].index());
            previous[side] = core::mem::replace(&mut ends.last[side], position);
            match self.nodes.get_mut(previous[side] as usize) {
                Some(node) => node.next[side] = position,
                None => ends.first[side] = position,
            }
        }
        self.nodes.push(Node {
            entities,
            previous,
            next: [GONE; 2],
        });
    }

    /// Takes a link off its lists, and tells for each of its entities whether that was its last link.
    #[inline]
    pub(super) fn remove(&mut self, position: Position) -> [bool; 2] {
        let node = self.nodes[position as usize];
        let mut was_last = [false; 2];
        for (side, was_last) in was_last.iter_mut().enumerate() {
            let (previous, next) = (node.previous[side], node.next[side]);
            let ends = self.ends.get_mut(node.entities[side].index());
            match self.nodes.get_mut(previous as usize) {
                Some(node) => node.next[side] = next,
                None => ends.first[side] = next,
            }
            match self.nodes.get_mut(next as usize) {
                Some(node) => node.previous[side] = previous,
                None => ends.last[side] = previous,
            }
            *was_last = ends.first[0] & ends.first[1] == GONE;
        }
        was_last
    }

    /// Moves the link at each position `p` to `moves[p]`, and forgets those that are [`GONE`].
    pub(super) fn renumber(&mut self, moves: &[Position]) {
        let moved = |position: Position| moves.get(position as usize).copied().unwrap_or(GONE);
        let mut kept = 0;
        for (from, &to) in moves.iter().enumerate().filter(|(_, to)| **to != GONE) {
            let mut node = self.nodes[from];
            for side in 0..2 {
                node.previous[side] = moved(node.previous[side]);
                node.next[side] = moved(node.next[side]);
                let (is_first, is_last) = (node.previous[side] == GONE, node.next[side] == GONE);
                if is_first | is_last {
                    let ends = self.ends.get_mut(node.entities[side].index());
                    ends.first[side] = if is_first { to } else { ends.first[side] };
                    ends.last[side] = if is_last { to } else { ends.last[side] };
                }
            }
            self.nodes[kept] = node;
            kept += 1;
        }
        self.nodes.truncate(kept);
    }

    /// The source and the target of a link.
    #[inline]
    pub(in crate::pairs) fn entities(&self, position: Position) -> [Entity; 2] {
        self.nodes[position as usize].entities
    }

    /// The links of `entity` in one direction or in both, oldest first.
    #[inline(always)]
    pub(in crate::pairs) fn walk(&self, entity: Entity, direction: LinkDirection) -> Walk<'_> {
        let ends = self.ends.pages().get(entity.index());
        let first = |side: usize, skipped: LinkDirection| {
            let position = ends.filter(|_| direction != skipped)?.first[side];
            (self.nodes.get(position as usize)?.entities[side] == entity).then_some(position)
        };
        Walk {
            nodes: &self.nodes,
            outgoing: first(0, LinkDirection::Incoming).unwrap_or(GONE),
            incoming: first(1, LinkDirection::Outgoing).unwrap_or(GONE),
        }
    }
}

/// Gives the position of each link, and the entity at its other end.
#[derive(Clone)]
pub(in crate::pairs) struct Walk<'a> {
    nodes: &'a [Node],
    outgoing: Position,
    incoming: Position,
}

impl Walk<'_> {
    pub(in crate::pairs) const EMPTY: Self = Self {
        nodes: &[],
        outgoing: GONE,
        incoming: GONE,
    };
}

impl Iterator for Walk<'_> {
    type Item = (Position, Entity);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let position = self.outgoing.min(self.incoming);
        let node = self.nodes.get(position as usize)?;
        if self.outgoing < self.incoming {
            self.outgoing = node.next[0];
            Some((position, node.entities[1]))
        } else {
            self.incoming = node.next[1];
            Some((position, node.entities[0]))
        }
    }
}

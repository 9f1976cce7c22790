//! The links of each entity, as doubly linked lists that run through arrays beside the links.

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

/// A link's place in the list of one of its entities.
#[derive(Clone, Copy)]
struct Node {
    /// The entity at the link's other end.
    other: Entity,
    previous: Position,
    next: Position,
}

/// The ends of one entity's list.
#[derive(Clone, Copy, PartialEq)]
struct Ends {
    generation: u32,
    first: Position,
    last: Position,
}

impl Vacancy for Ends {
    const VACANT: Self = Self {
        generation: 0,
        first: GONE,
        last: GONE,
    };
}

/// The lists of one direction. Keeping the two apart halves the memory that a walk passes through.
///
/// Invariant: there is a node for each position. The lists hold exactly the links that were not removed,
/// in ascending order. The links that are listed under one index are all of one entity.
#[derive(Default)]
struct Lists {
    nodes: Vec<Node>,
    /// By the index of an entity.
    ends: Paged<Ends>,
}

impl Lists {
    /// The oldest link of `entity`, or [`GONE`].
    #[inline(always)]
    fn first(&self, entity: Entity) -> Position {
        match self.ends.pages().get(entity.index()) {
            Some(ends) if ends.generation == entity.generation.get() => ends.first,
            _ => GONE,
        }
    }

    #[inline(always)]
    fn push(&mut self, entity: Entity, other: Entity) {
        let (position, ends) = (
            self.nodes.len() as Position,
            self.ends.get_mut(entity.index()),
        );
        let previous = core::mem::replace(&mut ends.last, position);
        match self.nodes.get_mut(previous as usize) {
            Some(node) => node.next = position,
            None => (ends.generation, ends.first) = (entity.generation.get(), position),
        }
        self.nodes.push(Node {
            other,
            previous,
            next: GONE,
        });
    }

    /// Takes a link off the list of `entity`, and tells whether that is empty now.
    #[inline(always)]
    fn remove(&mut self, entity: Entity, position: Position) -> bool {
        let Node { previous, next, .. } = self.nodes[position as usize];
        let ends = self.ends.get_mut(entity.index());
        if previous == GONE && next == GONE {
            *ends = Ends::VACANT;
            return true;
        }
        match self.nodes.get_mut(previous as usize) {
            Some(node) => node.next = next,
            None => ends.first = next,
        }
        match self.nodes.get_mut(next as usize) {
            Some(node) => node.previous = previous,
            None => ends.last = previous,
        }
        false
    }

    /// Moves the node of a link of `entity` down, while each link at `p` goes to `moves[p]`.
    #[inline(always)]
    fn renumber(&mut self, entity: Entity, from: usize, moves: &[Position]) {
        let moved = |position: Position| moves.get(position as usize).copied().unwrap_or(GONE);
        let (node, to) = (self.nodes[from], moves[from]);
        if node.previous == GONE {
            self.ends.get_mut(entity.index()).first = to;
        }
        if node.next == GONE {
            self.ends.get_mut(entity.index()).last = to;
        }
        self.nodes[to as usize] = Node {
            other: node.other,
            previous: moved(node.previous),
            next: moved(node.next),
        };
    }
}

/// Each link, in the list of its source and in that of its target.
#[derive(Default)]
pub(in crate::pairs) struct Adjacency {
    outgoing: Lists,
    incoming: Lists,
}

impl Adjacency {
    /// Lists `links`, each of which has its entities and says whether it is live.
    pub(super) fn of(links: impl ExactSizeIterator<Item = ([Entity; 2], bool)>) -> Self {
        let mut adjacency = Self::default();
        adjacency.outgoing.nodes.reserve(links.len());
        adjacency.incoming.nodes.reserve(links.len());
        for ([source, target], is_live) in links {
            if is_live {
                adjacency.push(source, target);
            } else {
                let unlisted = |other| Node {
                    other,
                    previous: GONE,
                    next: GONE,
                };
                adjacency.outgoing.nodes.push(unlisted(target));
                adjacency.incoming.nodes.push(unlisted(source));
            }
        }
        adjacency
    }

    /// Adds a link at the next position.
    #[inline]
    pub(super) fn push(&mut self, source: Entity, target: Entity) {
        self.outgoing.push(source, target);
        self.incoming.push(target, source);
    }

    /// Takes a link off its lists, and tells for each of its entities whether that was its last link.
    #[inline(always)]
    pub(super) fn remove(&mut self, position: Position) -> [bool; 2] {
        let [source, target] = self.entities(position);
        [
            self.outgoing.remove(source, position) && self.incoming.first(source) == GONE,
            self.incoming.remove(target, position) && self.outgoing.first(target) == GONE,
        ]
    }

    /// Moves the link at each position `p` to `moves[p]`, and forgets those that are [`GONE`].
    pub(super) fn renumber(&mut self, moves: &[Position]) {
        let mut kept = 0;
        for from in (0..moves.len()).filter(|from| moves[*from] != GONE) {
            let [source, target] = self.entities(from as Position);
            self.outgoing.renumber(source, from, moves);
            self.incoming.renumber(target, from, moves);
            kept += 1;
        }
        self.outgoing.nodes.truncate(kept);
        self.incoming.nodes.truncate(kept);
    }

    /// The source and the target of a link.
    #[inline(always)]
    pub(in crate::pairs) fn entities(&self, position: Position) -> [Entity; 2] {
        let at = position as usize;
        [self.incoming.nodes[at].other, self.outgoing.nodes[at].other]
    }

    /// The links of `entity` in one direction or in both, oldest first.
    #[inline(always)]
    pub(in crate::pairs) fn walk(&self, entity: Entity, direction: LinkDirection) -> Walk<'_> {
        let mut walk = Walk::EMPTY;
        if direction != LinkDirection::Incoming {
            walk.outgoing = Cursor(&self.outgoing.nodes, self.outgoing.first(entity));
        }
        if direction != LinkDirection::Outgoing {
            walk.incoming = Cursor(&self.incoming.nodes, self.incoming.first(entity));
        }
        walk
    }
}

/// The nodes of one direction, and the position of the next link in one list.
#[derive(Clone)]
struct Cursor<'a>(&'a [Node], Position);

impl Cursor<'_> {
    #[inline(always)]
    fn step(&mut self) -> Option<(Position, Entity)> {
        let node = self.0.get(self.1 as usize)?;
        Some((core::mem::replace(&mut self.1, node.next), node.other))
    }
}

/// Gives the position of each link, and the entity at its other end.
#[derive(Clone)]
pub(in crate::pairs) struct Walk<'a> {
    outgoing: Cursor<'a>,
    incoming: Cursor<'a>,
}

impl Walk<'_> {
    pub(in crate::pairs) const EMPTY: Self = Self {
        outgoing: Cursor(&[], GONE),
        incoming: Cursor(&[], GONE),
    };
}

impl Iterator for Walk<'_> {
    type Item = (Position, Entity);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.outgoing.1 < self.incoming.1 {
            self.outgoing.step()
        } else {
            self.incoming.step()
        }
    }
}

//! The search behind the option `acyclic`.

use rustc_hash::FxHashSet;

use crate::meta::entity::Entity;
use crate::pairs::edges::adjacency::{Adjacency, LinkDirection, Walk};

/// A depth-first search in one direction, which follows one link at a time.
struct Search<'a> {
    adjacency: &'a Adjacency,
    direction: LinkDirection,
    current: Walk<'a>,
    suspended: Vec<Walk<'a>>,
    seen: FxHashSet<Entity>,
}

impl<'a> Search<'a> {
    fn new(adjacency: &'a Adjacency, start: Entity, direction: LinkDirection) -> Self {
        Self {
            adjacency,
            direction,
            current: adjacency.walk(start, direction),
            suspended: Vec::new(),
            seen: FxHashSet::default(),
        }
    }

    fn has_links(&self) -> bool {
        self.current.clone().next().is_some()
    }
}

/// Gives the far end of each link that can be reached, once for each link.
impl Iterator for Search<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        loop {
            let Some((_, entity)) = self.current.next() else {
                self.current = self.suspended.pop()?;
                continue;
            };
            if self.seen.insert(entity) {
                let onward = self.adjacency.walk(entity, self.direction);
                (self.suspended).push(core::mem::replace(&mut self.current, onward));
            }
            return Some(entity);
        }
    }
}

/// Whether links lead from `from` to `to`, which differ.
///
/// Either search alone would settle it. They take turns, so it costs at most twice the shorter.
pub(super) fn has_path(adjacency: &Adjacency, from: Entity, to: Entity) -> bool {
    let onward = Search::new(adjacency, from, LinkDirection::Outgoing);
    let back = Search::new(adjacency, to, LinkDirection::Incoming);
    onward.has_links()
        && back.has_links()
        && (onward.zip(back)).any(|(ahead, behind)| ahead == to || behind == from)
}

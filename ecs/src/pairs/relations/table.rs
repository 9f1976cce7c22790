//! Making, finding and ending the links of one relation.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::cycles::has_path;
use crate::meta::entity::Entity;
use crate::pairs::declare::LinkRules;
use crate::pairs::edges::adjacency::{LinkDirection, Position};
use crate::pairs::edges::{Edges, Link};
use crate::storage::boxed::Boxed;
use crate::storage::holey_vec::Taken;
use crate::storage::owned::Owned;
use crate::storage::ticks::Tick;

/// How many links of each entity a search walks before it turns to the hash map.
const NEAR: usize = 8;

/// A link was refused, because it would close a cycle.
pub(super) struct Cycle;

/// What a search for one link has found.
enum Search {
    Found(Position),
    /// There is none. A new one would not be among the first [`NEAR`] of either entity if `is_far`.
    Absent {
        is_far: bool,
    },
}

/// What a relation keeps beside its edges. Its methods take the two entities of a link as they are
/// stored, so for a `symmetric` relation the lower comes first.
///
/// Invariant: a link is among the first [`NEAR`] of its source or of its target, or it is in `far`. A link
/// only moves forwards in those lists, so most relations never hash, even around a hub.
pub(in crate::pairs) struct LinkTable {
    rules: LinkRules,
    symmetric: bool,
    far: FxHashMap<[Entity; 2], Position>,
}

impl LinkTable {
    pub(in crate::pairs) fn new(rules: LinkRules, symmetric: bool) -> Self {
        Self {
            rules,
            symmetric,
            far: FxHashMap::default(),
        }
    }

    /// The table of `edges`, which have no tombstones.
    pub(super) fn of(rules: LinkRules, symmetric: bool, edges: &Edges) -> Self {
        let (mut table, mut degrees) = (
            Self::new(rules, symmetric),
            vec![[0; 2]; edges.members.id_bound()],
        );
        for (link, position) in edges.links().iter().zip(0..) {
            let earlier = [0, 1].map(|side| {
                let degree = &mut degrees[link.ids[side].index()][side];
                core::mem::replace(degree, *degree + 1)
            });
            if earlier[0].min(earlier[1]) >= NEAR {
                table.far.insert(edges.members.entities(link.ids), position);
            }
        }
        table
    }

    #[inline(always)]
    fn search(&self, edges: &Edges, [source, target]: [Entity; 2]) -> Search {
        let adjacency = edges.adjacency();
        let mut outgoing = adjacency.walk(source, LinkDirection::Outgoing);
        let mut incoming = adjacency.walk(target, LinkDirection::Incoming);
        for _ in 0..NEAR {
            let Some(((out, to), (into, from))) =
                outgoing.next().and_then(|it| Some((it, incoming.next()?)))
            else {
                return Search::Absent { is_far: false };
            };
            if to == target || from == source {
                return Search::Found(if to == target { out } else { into });
            }
        }
        let far = self.far.get(&[source, target]);
        far.map_or(Search::Absent { is_far: true }, |it| Search::Found(*it))
    }

    #[inline]
    pub(in crate::pairs) fn find(&self, edges: &Edges, entities: [Entity; 2]) -> Option<Position> {
        match self.search(edges, entities) {
            Search::Found(position) => Some(position),
            Search::Absent { .. } => None,
        }
    }

    /// Links two different entities, or replaces the data of their link.
    ///
    /// # Safety
    /// The states of `edges` are `T`s.
    #[inline]
    pub(super) unsafe fn link<T>(
        &mut self,
        edges: &mut Edges,
        entities: [Entity; 2],
        data: Owned<'_, T>,
        born: Tick,
    ) -> Result<(), Cycle> {
        match self.search(edges, entities) {
            Search::Found(position) => {
                let state = edges.state(position as usize).expect("the link is live");
                // SAFETY: the state is a live `T`, and `edges` is borrowed mutably.
                data.replace(unsafe { &mut *state.cast() });
            }
            Search::Absent { is_far } => {
                let [source, target] = entities;
                self.prepare(edges, source, target, is_far)?;
                let ids = [
                    edges.members.find_or_add(source),
                    edges.members.find_or_add(target),
                ];
                // SAFETY: `room` is for one state, which is a `T`, and the closure fills it.
                unsafe {
                    edges.push(Link { ids, born }, |_, room| {
                        data.move_to(room.cast());
                        true
                    });
                }
            }
        }
        Ok(())
    }

    /// Adds the link of a clone or a prefab, which is known to close no cycle and to end no other.
    ///
    /// # Safety
    /// The states of `edges` have the type of `data`.
    pub(super) unsafe fn add_copy(
        &mut self,
        edges: &mut Edges,
        entities: [Entity; 2],
        data: Boxed,
        born: Tick,
    ) {
        if let Search::Absent { is_far: true } = self.search(edges, entities) {
            self.far.insert(entities, edges.links().len() as Position);
        }
        let ids = entities.map(|entity| edges.members.find_or_add(entity));
        let data = data.into_column();
        // SAFETY: `room` is for one state, which has the type of `data`, and a bare column drops nothing.
        unsafe {
            edges.push(Link { ids, born }, |_, room| {
                room.copy_from_nonoverlapping(data.data(), data.size());
                true
            });
        }
    }

    /// Makes way for a new link at the next position.
    #[inline]
    fn prepare(
        &mut self,
        edges: &mut Edges,
        source: Entity,
        target: Entity,
        is_far: bool,
    ) -> Result<(), Cycle> {
        if self.rules.acyclic && has_path(edges.adjacency(), target, source) {
            return Err(Cycle);
        }
        if self.rules.one_target || self.rules.one_source {
            self.end_rivals(edges, source, target);
        }
        if is_far {
            self.far
                .insert([source, target], edges.links().len() as Position);
        }
        Ok(())
    }

    /// Ends the links that `one_target` and `one_source` do not allow beside a new one, oldest first.
    #[inline]
    fn end_rivals(&mut self, edges: &mut Edges, source: Entity, target: Entity) {
        let (rules, adjacency) = (self.rules, edges.adjacency());
        let (from, to, limits_target) = match self.symmetric {
            true => (LinkDirection::Both, LinkDirection::Both, rules.one_target),
            false => (
                LinkDirection::Outgoing,
                LinkDirection::Incoming,
                rules.one_source,
            ),
        };
        let only = |entity, direction| Some(adjacency.walk(entity, direction).next()?.0);
        let a = rules.one_target.then(|| only(source, from)).flatten();
        let b = limits_target.then(|| only(target, to)).flatten();
        if a.is_some() || b.is_some() {
            for position in [a.min(b), a.max(b)].into_iter().flatten() {
                self.end(edges, position);
            }
            self.tidy(edges);
        }
    }

    /// Ends a link, and gives its data. The others keep their positions until [`tidy`](Self::tidy).
    #[inline]
    pub(super) fn end<'e>(&mut self, edges: &'e mut Edges, position: Position) -> Taken<'e> {
        if !self.far.is_empty() {
            self.far.remove(&edges.adjacency().entities(position));
        }
        edges.unlink(position)
    }

    /// Ends the links of `entity` that were born before `until`, oldest first, and adds to `doomed` the
    /// sources that must die with it.
    pub(super) fn end_links_of(
        &mut self,
        edges: &mut Edges,
        entity: Entity,
        until: Option<Tick>,
        doomed: &mut VecDeque<Entity>,
    ) {
        while let Some((position, _)) = edges.adjacency().walk(entity, LinkDirection::Both).next()
            && until.is_none_or(|until| edges.links()[position as usize].born < until)
        {
            let [source, _] = edges.adjacency().entities(position);
            if self.rules.despawn_with_target && source != entity {
                doomed.push_back(source);
            }
            self.end(edges, position);
        }
        self.tidy(edges);
    }

    /// Compacts the edges, if enough of their links have ended.
    #[inline]
    pub(super) fn tidy(&mut self, edges: &mut Edges) {
        if edges.is_sparse() {
            self.renumber(edges.compact());
        }
    }

    pub(in crate::pairs) fn shrink_to_fit(&mut self, edges: &mut Edges) {
        self.renumber(edges.compact());
        self.far.shrink_to_fit();
        edges.shrink_to_fit();
    }

    /// Replaces each position `p` with `moves[p]`.
    fn renumber(&mut self, moves: &[Position]) {
        // A pass over a map takes time in its capacity.
        self.far.shrink_to(2 * moves.len());
        (self.far.values_mut()).for_each(|position| *position = moves[*position as usize]);
    }
}

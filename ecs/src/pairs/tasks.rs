//! Sharing pairs out among threads, so that those on each written entity keep their order.
//!
//! Pairs that written entities connect form an *island*. Islands share nothing, so small ones are
//! packed into tasks that never wait. One that is too large for a thread is cut into *waves* of pairs
//! that share no written entity, and each piece of a wave waits only for the pieces that it follows.

use core::ops::Range;

use crate::meta::entity::Entity;
use crate::parallel::batches::share;
use crate::parallel::task_graph::TaskGraph;
use crate::storage::paged::{Paged, Vacancy};
use crate::world::buffers::Shrink;

/// Tasks for each thread. With several, a thread that starts late or gets costly pairs holds nobody up.
const PER_THREAD: usize = 16;
const NONE: usize = usize::MAX;

/// What planning knows of a written entity.
#[derive(Clone, Copy)]
struct EntityNode {
    entity: usize,
    /// The union-find parent, which leads to the root node of the entity's island.
    parent: usize,
    /// In a root node, the number of pairs in the island.
    pairs: usize,
    /// The wave after that of the entity's last pair.
    wave: usize,
    last_task: usize,
}

/// A plan for visiting pairs in parallel.
///
/// Invariant: each pair is in one task. If two pairs share a written entity, either the earlier comes
/// first in the same task, or `graph` has a path from its task to that of the later.
#[derive(Default)]
pub(super) struct Tasks {
    /// The revision of the pairs and the number of threads that this is the plan for.
    planned: Option<(u64, usize)>,
    /// `(group, pair)`, sorted. The group is a wave, or a number above all waves for a small island.
    order: Vec<(usize, usize)>,
    /// Positions in `order`.
    tasks: Vec<Range<usize>>,
    graph: TaskGraph,
    nodes: Vec<EntityNode>,
    /// The position in `nodes`, by entity index.
    node_of: Paged<u32>,
}

impl Shrink for Tasks {
    fn shrink_to_fit(&mut self) {
        *self = Self::default();
    }
}

impl Tasks {
    /// Plans for the pairs at positions below `len`, unless the plan for this `revision` and thread count
    /// exists. `written` says which sides are written, and `entities` gives `None` where there is no pair.
    pub(super) fn plan(
        &mut self,
        (revision, len): (u64, usize),
        threads: usize,
        written: [bool; 2],
        entities: &dyn Fn(usize) -> Option<[Entity; 2]>,
    ) {
        if self.planned.take() != Some((revision, threads)) {
            self.find_nodes(len, written, entities);
            let entities = &|pair| entities(pair).expect("`order` has only pairs that exist");
            self.sort(threads, entities);
            self.cut(threads);
            self.connect(entities);
        }
        self.planned = Some((revision, threads));
    }

    /// Lists the pairs in `order`, and makes a node for each written entity.
    fn find_nodes(
        &mut self,
        len: usize,
        written: [bool; 2],
        of: &dyn Fn(usize) -> Option<[Entity; 2]>,
    ) {
        for node in self.nodes.drain(..) {
            *self.node_of.get_mut(node.entity) = u32::VACANT;
        }
        self.order.clear();
        let pairs = (0..len).filter_map(|pair| of(pair).inspect(|_| self.order.push((0, pair))));
        let sides = pairs.flat_map(|entities| entities.into_iter().zip(written));
        for entity in sides.filter_map(|(entity, written)| written.then_some(entity.index())) {
            if self.node_of.get(entity).is_none() {
                *self.node_of.get_mut(entity) = self.nodes.len() as u32;
                self.nodes.push(EntityNode {
                    entity,
                    parent: self.nodes.len(),
                    pairs: 0,
                    wave: 0,
                    last_task: NONE,
                });
            }
        }
    }

    /// The nodes of a pair's entities. If only one of them is ever written, its node is given twice.
    fn nodes_of(&self, entities: [Entity; 2]) -> [usize; 2] {
        match entities.map(|it| {
            self.node_of
                .get(it.index())
                .map_or(NONE, |node| node as usize)
        }) {
            [NONE, only] | [only, NONE] => [only; 2],
            both => both,
        }
    }

    fn island(&mut self, mut node: usize) -> usize {
        while self.nodes[node].parent != node {
            self.nodes[node].parent = self.nodes[self.nodes[node].parent].parent;
            node = self.nodes[node].parent;
        }
        node
    }

    /// Puts the waves of large islands first, and then the small islands one by one.
    fn sort(&mut self, threads: usize, entities: &impl Fn(usize) -> [Entity; 2]) {
        let len = self.order.len();
        for position in 0..len {
            let [a, b] = self
                .nodes_of(entities(self.order[position].1))
                .map(|node| self.island(node));
            let (root, other) = (a.min(b), a.max(b));
            if root != other {
                self.nodes[other].parent = root;
                self.nodes[root].pairs += self.nodes[other].pairs;
            }
            self.nodes[root].pairs += 1;
        }
        for position in 0..len {
            let [a, b] = self.nodes_of(entities(self.order[position].1));
            let island = self.island(a);
            // With islands in entity order, a thread mostly gets the rows that it has in its cache.
            let mut group = len + self.nodes[island].entity;
            // Waves make threads wait, so use them only for an island over 5/4 of a thread's share.
            if self.nodes[island].pairs * threads * 4 > len * 5 {
                group = self.nodes[a].wave.max(self.nodes[b].wave);
                (self.nodes[a].wave, self.nodes[b].wave) = (group + 1, group + 1);
            }
            self.order[position].0 = group;
        }
        self.order.sort_unstable();
    }

    fn cut(&mut self, threads: usize) {
        let len = self.order.len();
        let (mut start, mut open) = (0, false);
        self.tasks.clear();
        for group in self.order.chunk_by(|x, y| x.0 == y.0) {
            let is_wave = group[0].0 < len;
            let (size, most) = if is_wave {
                (group.len().div_ceil(2 * threads), len)
            } else {
                (group.len(), len.div_ceil(PER_THREAD * threads))
            };
            // Waves of one pair make a chain, and small islands fill a task.
            let joins = !is_wave || group.len() == 1;
            for piece in group.chunks(size) {
                let pairs = start..start + piece.len();
                start = pairs.end;
                match self.tasks.last_mut() {
                    Some(task)
                        if open
                            && joins
                            && task.len() < most
                            && (self.order[task.start].0 < len) == is_wave =>
                    {
                        task.end = pairs.end;
                    }
                    _ => self.tasks.push(pairs),
                }
                open = joins;
            }
        }
    }

    fn connect(&mut self, entities: &impl Fn(usize) -> [Entity; 2]) {
        let mut graph = core::mem::take(&mut self.graph);
        graph.rebuild(self.tasks.len(), |edges| {
            for task in 0..self.tasks.len() {
                for position in self.tasks[task].clone() {
                    for node in self.nodes_of(entities(self.order[position].1)) {
                        let before = core::mem::replace(&mut self.nodes[node].last_task, task);
                        if before != NONE && before != task && edges.last() != Some(&(before, task))
                        {
                            edges.push((before, task));
                        }
                    }
                }
            }
        });
        self.graph = graph;
    }

    /// Calls `visit` once with each pair. After a panic, the pairs that follow that one are left out.
    pub(super) fn run(&self, visit: impl Fn(usize) + Sync) {
        let work = |task: usize| {
            let pairs = &self.order[self.tasks[task].clone()];
            pairs.iter().for_each(|(_, pair)| visit(*pair));
        };
        // With no edges, each thread can keep to the islands whose rows it had.
        match self.graph.edges() {
            [] => share(self.tasks.len(), &work),
            _ => self.graph.run(work),
        }
    }
}

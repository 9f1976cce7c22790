//! Recomputing the stale subtrees of an [`Order`], on one thread or on many.

use core::ops::Range;

use super::bits::Bits;
use super::local::LocalTransform;
use super::matrices::{LocalToWorld, PostTransformMatrix};
use super::order::{Node, Order};
use crate::parallel::batches::share;
use crate::parallel::simd::vectorised;
use crate::parallel::threads::Threads;
use crate::query::api::Query;
use crate::query::data::QueryData;
use crate::query::scan::Scan;
use crate::query::terms::Mut;

/// What a world matrix is made from, and the matrix.
pub(super) type Pose = (
    Option<&'static LocalTransform>,
    Option<&'static PostTransformMatrix>,
    Mut<'static, LocalToWorld>,
);

/// Places one entity in `space`, and gives what its children build on. Only a new value is written.
#[inline(always)]
pub(super) fn place(
    (local, post, mut world): <Pose as QueryData>::Item<'_>,
    space: &LocalToWorld,
) -> LocalToWorld {
    if let Some(local) = local {
        let new = space.of_child(local, post);
        if !new.is_same(&world) {
            *world = new;
        }
    }
    *world
}

/// The work of one run on the trunk. It is kept only for its memory.
///
/// Invariant: no two ranges overlap. The parent of a node in a span is earlier in that span, or in no
/// span at all.
#[derive(Clone, Default)]
pub(super) struct Work {
    /// Nodes with so many descendants that those are shared out. They go first, in order.
    spine: Vec<Range<usize>>,
    /// Whole subtrees.
    spans: Vec<Range<usize>>,
    /// Where in `spans` each thread's turn starts, and where the last ends.
    turns: Vec<usize>,
}

impl Work {
    /// The number of nodes that a thread takes at a time.
    const GRAIN: usize = 2048;
    /// Starting a span misses the cache, which costs about as much as this many nodes in a row.
    const JUMP: usize = 12;

    /// Recomputes each node in `stale` and its descendants, and empties the set.
    pub(super) fn run(&mut self, order: &Order, stale: &mut Bits, poses: &mut Query<'_, Pose>) {
        if stale.is_empty() {
            return;
        }
        let nodes = order.nodes();
        let sweeper = Sweeper {
            nodes,
            poses: poses.scan(),
        };
        self.plan(order, stale, Threads::available() > 1);
        // SAFETY: `poses` is borrowed mutably, and no other thread is sweeping.
        let alone = |ranges: &[Range<usize>]| unsafe { sweeper.sweep(ranges) };
        alone(&self.spine);
        share(self.turns.len() - 1, &|turn| {
            // SAFETY: each turn has spans of its own. By the invariant, none holds a node or a parent
            // of another.
            unsafe { sweeper.sweep(&self.spans[self.turns[turn]..self.turns[turn + 1]]) }
        });
        if !order.grafts().is_empty() {
            self.plan_grafts(order, stale);
            alone(&self.spans);
        }
        stale.clear();
    }

    /// Finds the stale subtrees of the trunk, and cuts them into turns.
    fn plan(&mut self, order: &Order, stale: &Bits, split: bool) {
        let (nodes, mut rest) = (order.nodes(), order.trunk());
        self.spine.clear();
        self.spans.clear();
        while let Some(top) = stale.first_in(rest.clone()) {
            rest.start = nodes[top].end();
            if split && rest.start - top > Self::GRAIN {
                self.split(nodes, top..rest.start);
            } else {
                push_joined(&mut self.spans, top..rest.start, Self::GRAIN);
            }
        }
        self.turns.clear();
        let (mut total, mut next_turn) = (0, 0);
        for (index, span) in self.spans.iter().enumerate() {
            if total >= next_turn {
                self.turns.push(index);
                next_turn = total + Self::GRAIN / 2;
            }
            total += span.len() + Self::JUMP;
        }
        self.turns.push(self.spans.len());
    }

    /// Cuts a large subtree into its spine and runs of small siblings.
    fn split(&mut self, nodes: &[Node], mut rest: Range<usize>) {
        while !rest.is_empty() {
            let (start, node) = (rest.start, nodes[rest.start]);
            if node.end() - start > Self::GRAIN {
                rest.start += 1;
                push_joined(&mut self.spine, start..rest.start, usize::MAX);
                continue;
            }
            let siblings_end = nodes[node.parent()].end();
            rest.start = siblings_end.min(start + Self::GRAIN);
            while rest.start < siblings_end && nodes[rest.start].parent() != node.parent() {
                rest.start = nodes[rest.start].parent();
            }
            self.spans.push(start..rest.start);
        }
    }

    /// Replaces `spans` with the stale parts of the grafts, which must then go in order.
    fn plan_grafts(&mut self, order: &Order, stale: &mut Bits) {
        for done in self.spine.drain(..).chain(self.spans.drain(..)) {
            stale.insert_all(done);
        }
        let (nodes, mut grafts) = (order.nodes(), order.grafts());
        while !grafts.is_empty() {
            let head = nodes[grafts.start];
            if stale.contains(head.parent()) {
                stale.insert(grafts.start);
            }
            while let Some(top) = stale.first_in(grafts.start..head.end()) {
                grafts.start = nodes[top].end();
                stale.insert_all(top..grafts.start);
                push_joined(&mut self.spans, top..grafts.start, usize::MAX);
            }
            grafts.start = head.end();
        }
    }
}

/// Adds `range`, as a part of the last if they touch and that is shorter than `limit`.
#[inline]
fn push_joined(ranges: &mut Vec<Range<usize>>, range: Range<usize>, limit: usize) {
    match ranges.last_mut() {
        Some(last) if last.end == range.start && last.len() < limit => last.end = range.end,
        _ => ranges.push(range),
    }
}

/// Reaches the poses of an order's nodes from any thread.
///
/// Invariant: different nodes have different entities, and `poses` holds the borrows of [`Pose`].
#[derive(Clone, Copy)]
struct Sweeper<'a> {
    nodes: &'a [Node],
    poses: Scan<'a, 'a, Pose, ()>,
}

impl Sweeper<'_> {
    /// Places each node of `ranges`, in order.
    ///
    /// # Safety
    /// Meanwhile nothing else uses the matrices of these nodes, or writes those of their parents.
    unsafe fn sweep(self, ranges: &[Range<usize>]) {
        vectorised(
            #[inline(always)]
            move || {
                // Most nodes follow a sibling or their parent, so these two save most look-ups.
                let mut parent = (usize::MAX, LocalToWorld::IDENTITY);
                let mut last = parent;
                for range in ranges {
                    for (position, node) in range.clone().zip(&self.nodes[range.clone()]) {
                        let Some((fetch, row)) = node.entity.and_then(|it| self.poses.find(it))
                        else {
                            continue;
                        };
                        if node.parent() == last.0 {
                            parent = last;
                        } else if node.parent() != parent.0 {
                            // SAFETY: the caller's promise.
                            parent = (node.parent(), unsafe { self.space(node.parent()) });
                        }
                        // SAFETY: the invariant and the caller's promise. The item ends with the call.
                        let pose = unsafe { Pose::item(fetch, row, self.poses.ticks().now) };
                        last = (position, place(pose, &parent.1));
                    }
                }
            },
        );
    }

    /// What the children of the node at `position` build on.
    ///
    /// # Safety
    /// Nothing writes its matrix meanwhile.
    #[inline(always)]
    unsafe fn space(self, position: usize) -> LocalToWorld {
        let entity = self.nodes.get(position).and_then(|node| node.entity);
        match entity.and_then(|entity| self.poses.find(entity)) {
            // SAFETY: the invariant and the caller's promise.
            Some((fetch, row)) => *unsafe { Pose::view(fetch, row) }.2,
            None => LocalToWorld::IDENTITY,
        }
    }
}

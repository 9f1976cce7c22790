//! Recomputing the stale subtrees of an [`HierarchyOrder`], on one thread or on many.

use core::ops::Range;

use super::local::LocalTransform;
use super::matrices::{LocalToWorld, PostTransformMatrix};
use super::order::{HierarchyOrder, OrderNode};
use crate::parallel::batches::share;
use crate::parallel::simd::vectorised;
use crate::parallel::threads::Threads;
use crate::query::api::Query;
use crate::query::data::QueryData;
use crate::query::scan::Scan;
use crate::query::terms::Mut;
use crate::storage::bits::BitSet;

/// What a world matrix is made from, and the matrix.
pub(super) type Pose = (
    Option<&'static LocalTransform>,
    Option<&'static PostTransformMatrix>,
    Mut<'static, LocalToWorld>,
);

/// Updates one entity's world matrix from `parent_matrix`, and returns it. An equal value is not
/// written, so it does not count as a change.
#[inline(always)]
pub(super) fn update_pose(
    (local, post, mut world): <Pose as QueryData>::Item<'_>,
    parent_matrix: &LocalToWorld,
) -> LocalToWorld {
    if let Some(local) = local {
        let new = parent_matrix.of_child(local, post);
        if !new.is_same(&world) {
            *world = new;
        }
    }
    *world
}

/// The plan of one propagation. It is kept between runs only to save allocations.
///
/// Invariant, while the trunk is updated: no two ranges overlap. The parent of a node in a range of
/// `subtrees` is earlier in that range, or in no range of `subtrees`.
#[derive(Clone, Default)]
pub(super) struct Propagation {
    /// Nodes whose descendants are too many for one batch. They are updated first, in order, on one
    /// thread.
    spine: Vec<Range<usize>>,
    /// Ranges of whole subtrees.
    subtrees: Vec<Range<usize>>,
    /// Where in `subtrees` each batch starts, and then where the last ends.
    batch_starts: Vec<usize>,
}

impl Propagation {
    /// The number of nodes that a thread takes at a time.
    const GRAIN: usize = 2048;
    /// Starting a range misses the cache, which costs about as much as this many consecutive nodes.
    const RANGE_COST: usize = 12;

    /// Recomputes each node in `stale` and its descendants, and empties the set.
    pub(super) fn run(
        &mut self,
        order: &HierarchyOrder,
        stale: &mut BitSet,
        poses: &mut Query<'_, Pose>,
    ) {
        if stale.is_empty() {
            return;
        }
        let nodes = order.nodes();
        let writer = PoseWriter {
            nodes,
            poses: poses.scan(),
        };
        self.plan(order, stale, Threads::available() > 1);
        // SAFETY: `poses` is borrowed mutably, and this closure is called only before and after `share`,
        // when no other thread uses `writer`.
        let update_serially = |ranges: &[Range<usize>]| unsafe { writer.update(ranges) };
        update_serially(&self.spine);
        share(self.batch_starts.len() - 1, &|batch| {
            // SAFETY: each batch has ranges of its own, and no two ranges overlap. A node's parent is in
            // its own range or in none, so no batch reads a matrix that another writes.
            unsafe {
                writer
                    .update(&self.subtrees[self.batch_starts[batch]..self.batch_starts[batch + 1]])
            }
        });
        if !order.grafts().is_empty() {
            self.plan_grafts(order, stale);
            update_serially(&self.subtrees);
        }
        stale.clear();
    }

    /// Finds the stale subtrees of the trunk, and groups them into batches.
    fn plan(&mut self, order: &HierarchyOrder, stale: &BitSet, split: bool) {
        let (nodes, mut rest) = (order.nodes(), order.trunk());
        self.spine.clear();
        self.subtrees.clear();
        while let Some(top) = stale.first_in(rest.clone()) {
            rest.start = nodes[top].end();
            if split && rest.start - top > Self::GRAIN {
                self.split(nodes, top..rest.start);
            } else {
                push_joined(&mut self.subtrees, top..rest.start, Self::GRAIN);
            }
        }
        self.batch_starts.clear();
        let (mut total, mut next_batch) = (0, 0);
        for (index, range) in self.subtrees.iter().enumerate() {
            if total >= next_batch {
                self.batch_starts.push(index);
                next_batch = total + Self::GRAIN / 2;
            }
            total += range.len() + Self::RANGE_COST;
        }
        self.batch_starts.push(self.subtrees.len());
    }

    /// Cuts a large subtree into its spine and runs of small siblings.
    fn split(&mut self, nodes: &[OrderNode], mut rest: Range<usize>) {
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
            self.subtrees.push(start..rest.start);
        }
    }

    /// Replaces `subtrees` with the stale parts of the grafts, which must be updated in order.
    fn plan_grafts(&mut self, order: &HierarchyOrder, stale: &mut BitSet) {
        for done in self.spine.drain(..).chain(self.subtrees.drain(..)) {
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
                push_joined(&mut self.subtrees, top..grafts.start, usize::MAX);
            }
            grafts.start = head.end();
        }
    }
}

/// Pushes `range`, or extends the last range if the two touch and the last is shorter than `limit`.
#[inline]
fn push_joined(ranges: &mut Vec<Range<usize>>, range: Range<usize>, limit: usize) {
    match ranges.last_mut() {
        Some(last) if last.end == range.start && last.len() < limit => last.end = range.end,
        _ => ranges.push(range),
    }
}

/// Updates the world matrices of nodes, from any thread.
///
/// Invariant: different nodes have different entities, and `poses` holds the borrows of [`Pose`].
#[derive(Clone, Copy)]
struct PoseWriter<'a> {
    nodes: &'a [OrderNode],
    poses: Scan<'a, 'a, Pose, ()>,
}

impl PoseWriter<'_> {
    /// Updates the matrix of each node of `ranges`, in order.
    ///
    /// # Safety
    /// Meanwhile nothing else uses the matrices of these nodes, or writes those of their parents.
    unsafe fn update(self, ranges: &[Range<usize>]) {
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
                            // SAFETY: the caller guarantees that nothing else writes the parent's
                            // matrix, and no item of this loop is alive.
                            parent = (node.parent(), unsafe { self.parent_matrix(node.parent()) });
                        }
                        // SAFETY: the row matches, and `poses` holds its borrows. The caller guarantees
                        // that nothing else uses this matrix, and the item ends with the call.
                        let pose = unsafe { Pose::item(fetch, row, self.poses.ticks().now) };
                        last = (position, update_pose(pose, &parent.1));
                    }
                }
            },
        );
    }

    /// The world matrix that the children of the node at `position` build on.
    ///
    /// # Safety
    /// Nothing writes that node's matrix during the call.
    #[inline(always)]
    unsafe fn parent_matrix(self, position: usize) -> LocalToWorld {
        let entity = self.nodes.get(position).and_then(|node| node.entity);
        match entity.and_then(|entity| self.poses.find(entity)) {
            // SAFETY: the row matches, `poses` holds its borrows, and the caller guarantees that nothing
            // writes the matrix.
            Some((fetch, row)) => *unsafe { Pose::view(fetch, row) }.2,
            None => LocalToWorld::IDENTITY,
        }
    }
}

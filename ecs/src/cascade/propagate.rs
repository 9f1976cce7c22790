//! Recomputing the stale subtrees of a [`HierarchyOrder`], on one thread or on many.

use core::ops::Range;

use super::order::{HierarchyOrder, OrderNode};
use crate::parallel::batches::share;
use crate::parallel::simd::vectorised;
use crate::parallel::threads::Threads;
use crate::query::api::Query;
use crate::query::data::QueryData;
use crate::query::scan::Scan;
use crate::storage::bits::BitSet;

/// How values of the type `V` pass from parents to children. See [`Cascade::run`](super::Cascade::run).
pub(super) struct Rule<V, I, U> {
    pub(super) root: V,
    pub(super) inherit: I,
    pub(super) update: U,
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
    pub(super) fn run<D, V, I, U>(
        &mut self,
        order: &HierarchyOrder,
        stale: &mut BitSet,
        query: &mut Query<'_, D>,
        rule: &Rule<V, I, U>,
    ) where
        D: QueryData,
        V: Copy + Sync,
        I: Fn(D::View<'_, '_>) -> V + Sync,
        U: Fn(D::Item<'_>, &V) + Sync,
    {
        if stale.is_empty() {
            return;
        }
        let writer = Writer {
            nodes: order.nodes(),
            scan: query.scan(),
        };
        self.plan(order, stale, Threads::available() > 1);
        // SAFETY: `query` is borrowed mutably, and this closure is called only before and after `share`,
        // when no other thread uses `writer`.
        let update_serially = |ranges: &[Range<usize>]| unsafe { writer.update(ranges, rule) };
        update_serially(&self.spine);
        share(self.batch_starts.len() - 1, &|batch| {
            // SAFETY: each batch has ranges of its own, and no two ranges overlap. A node's parent is in
            // its own range or in none, so no batch reads a row that another writes.
            unsafe {
                writer.update(
                    &self.subtrees[self.batch_starts[batch]..self.batch_starts[batch + 1]],
                    rule,
                )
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

/// Updates the rows of nodes, from any thread.
///
/// Invariant: different nodes have different entities, and `scan` holds the borrows of `D`.
struct Writer<'a, D: QueryData> {
    nodes: &'a [OrderNode],
    scan: Scan<'a, 'a, D, ()>,
}

impl<D: QueryData> Writer<'_, D> {
    /// Updates each node of `ranges`, in order.
    ///
    /// # Safety
    /// Meanwhile nothing else uses the rows of these nodes, or writes those of their parents.
    unsafe fn update<V, I, U>(&self, ranges: &[Range<usize>], rule: &Rule<V, I, U>)
    where
        V: Copy,
        I: Fn(D::View<'_, '_>) -> V,
        U: Fn(D::Item<'_>, &V),
    {
        let Self { nodes, scan } = *self;
        vectorised(
            #[inline(always)]
            move || {
                // Most nodes follow a sibling or their parent, so these two save most look-ups.
                let mut parent = (usize::MAX, rule.root);
                let mut last = parent;
                for range in ranges {
                    for (position, node) in range.clone().zip(&nodes[range.clone()]) {
                        let Some((fetch, row)) = node.entity.and_then(|it| scan.find(it)) else {
                            continue;
                        };
                        if node.parent() == last.0 {
                            parent = last;
                        } else if node.parent() != parent.0 {
                            let above = nodes.get(node.parent()).and_then(|it| it.entity);
                            let value = match above.and_then(|it| scan.find(it)) {
                                Some((fetch, row)) => {
                                    // SAFETY: the row matches, and `scan` holds its borrows. The caller
                                    // keeps writers away from it, and no item of this loop is alive.
                                    (rule.inherit)(unsafe { D::view(fetch, row) })
                                }
                                None => rule.root,
                            };
                            parent = (node.parent(), value);
                        }
                        // SAFETY: the row matches, `scan` holds its borrows, and the caller keeps others
                        // away from it. The closures take any lifetime, so each borrow ends with its call.
                        unsafe {
                            (rule.update)(D::item(fetch, row, scan.ticks().now), &parent.1);
                            last = (position, (rule.inherit)(D::view(fetch, row)));
                        }
                    }
                }
            },
        );
    }
}

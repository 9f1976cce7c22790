//! Narrows the search of a grid's crowded buckets.
//!
//! A cell is as large as the largest box of its level on each axis, so it can hold any number of thin
//! boxes that never meet. Such a bucket is put in k-d order, and searched through a hierarchy.

use core::ops::{ControlFlow, Range};

use super::bvh::{Bounds, Bvh, WIDTH, lanes_where};
use super::kd::{self, Item};
use super::proxy::{GridEntry, Proxy};

/// Up to this many entries are quicker to test than to search.
const CROWDED: usize = 64;
const LEAF: usize = 8;

impl<const N: usize> Item<f32, N> for GridEntry<N> {
    const LEAF: usize = LEAF;
    const CORNERS: usize = 2;

    #[inline(always)]
    fn corner(&self, corner: usize) -> &[f32; N] {
        [&self.proxy.min, &self.proxy.max][corner]
    }

    #[inline(always)]
    fn id(&self) -> u32 {
        self.id.index() as u32
    }
}

/// A hierarchy over all entries of a grid, if any of its buckets is crowded.
#[derive(Clone, Default)]
pub(super) struct Crowds<const N: usize> {
    bvh: Bvh<f32, N>,
    /// Scratch for a build.
    bounds: Vec<Bounds<f32, N>>,
}

impl<const N: usize> Crowds<N> {
    /// Follows a build of the grid, whose fullest bucket has `fullest` of the `entries`.
    pub(super) fn rebuild(&mut self, entries: &mut [GridEntry<N>], fullest: usize) {
        self.bounds.clear();
        if N > 0 && fullest > CROWDED {
            let mut first = 0;
            for bucket in entries.chunk_by_mut(|a, b| a.bucket == b.bucket) {
                if bucket.len() > CROWDED {
                    kd::sort(bucket, first);
                }
                first += bucket.len();
            }
            let around = |leaf: &[GridEntry<N>]| {
                (leaf.iter().map(Item::bounds)).fold(Bounds::EMPTY, Bounds::union)
            };
            self.bounds.extend(entries.chunks(LEAF).map(around));
        }
        self.bvh.rebuild(&mut self.bounds);
    }

    /// Whether [`narrow`](Self::narrow) is worth calling for this many entries.
    #[inline(always)]
    pub(super) fn narrows(&self, count: usize) -> bool {
        N > 0 && count > CROWDED && self.bvh.depth() > 0
    }

    /// Gives `visit` the parts of `range` that may overlap `proxy`.
    #[inline(never)]
    pub(super) fn narrow(
        &self,
        proxy: &Proxy<N>,
        range: Range<usize>,
        visit: &mut dyn FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (first, last) = (range.start / LEAF, (range.end - 1) / LEAF);
        let mut walk = self.bvh.walk();
        while let Some(leaf) = walk.next(&self.bvh, |node, level, index| {
            let [first, last] = [first, last].map(|leaf| leaf >> (level as u32 * WIDTH.ilog2()));
            lanes_where::<WIDTH>(|lane| {
                let is_in_range = (first..=last).contains(&(index * WIDTH + lane));
                (0..N).fold(is_in_range, |all, axis| {
                    all & (node.min[axis][lane] <= proxy.max[axis])
                        & (proxy.min[axis] <= node.max[axis][lane])
                })
            })
        }) {
            visit(range.start.max(leaf * LEAF)..range.end.min((leaf + 1) * LEAF))?;
        }
        ControlFlow::Continue(())
    }
}

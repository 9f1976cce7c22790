//! The search for all points within a radius.

use core::iter::FusedIterator;

use super::bvh::{WIDTH, Walk, lanes_where};
use super::metric::{Origin, Space};
use super::points::{LEAF, Neighbour, Points, is_finite};
use super::scalar::Float;
use crate::parallel::prefetch::prefetch_all;
use crate::parallel::simd::vectorised;

/// The leaves that are tested at a time. They are all found first, so that their cache misses overlap.
const BATCH: usize = 16;

/// The points of one leaf that are in reach.
#[derive(Clone, Copy, Default)]
struct Hits {
    leaf: u32,
    lanes: u32,
}

/// The part of a search that finds the next leaves.
#[derive(Clone, Copy)]
struct Search<S, const N: usize, W> {
    origin: Origin<S, N, W>,
    radius_squared: S,
    walk: Walk,
    found: [Hits; BATCH],
    len: usize,
    is_over: bool,
}

impl<S: Float, const N: usize, W: Space<S, N>> Search<S, N, W> {
    /// Fills `found` from the next batch of leaves, which may have no point in reach.
    #[inline(always)]
    fn advance<V>(&mut self, points: &Points<S, N, V>) {
        let (origin, limit, mut walk) = (self.origin, self.radius_squared, self.walk);
        let (mut leaves, mut count) = ([0; BATCH], 0);
        while count < BATCH
            && let Some(leaf) = walk.next(
                &points.bvh,
                #[inline(always)]
                |node, _, _| lanes_where::<WIDTH>(|lane| origin.distance_to(node, lane) <= limit),
            )
        {
            prefetch_all(&points.leaves[leaf].coordinates);
            (leaves[count], count) = (leaf as u32, count + 1);
        }
        let mut len = 0;
        for &leaf in &leaves[..count] {
            let points = &points.leaves[leaf as usize];
            let lanes = lanes_where::<LEAF>(|lane| points.distance(lane, &origin) <= limit);
            self.found[len % BATCH] = Hits { leaf, lanes };
            len += usize::from(lanes != 0);
        }
        (self.walk, self.len, self.is_over) = (walk, len, count < BATCH);
    }
}

/// The points within a radius, in the order of the tree.
struct Within<'w, S, const N: usize, V, W> {
    points: &'w Points<S, N, V>,
    search: Search<S, N, W>,
    /// The position in `search.found` that follows `current`.
    next: usize,
    current: Hits,
}

impl<S: Copy, const N: usize, V, W: Copy> Clone for Within<'_, S, N, V, W> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<S: Float, const N: usize, V> Points<S, N, V> {
    /// The points whose squared distance from `point` is at most that of `radius`.
    #[inline(always)]
    pub(crate) fn within<W: Space<S, N>>(
        &self,
        point: [S; N],
        radius: S,
        space: W,
    ) -> impl FusedIterator<Item = Neighbour<'_, S, N, V>> + Clone {
        let can_find = is_finite(point) && radius >= S::ZERO;
        Within {
            points: self,
            search: Search {
                origin: Origin { point, space },
                radius_squared: radius * radius,
                walk: self.bvh.walk(),
                found: [Hits::default(); BATCH],
                len: 0,
                is_over: !can_find,
            },
            next: 0,
            current: Hits::default(),
        }
    }
}

impl<'w, S: Float, const N: usize, V, W: Space<S, N>> Iterator for Within<'w, S, N, V, W> {
    type Item = Neighbour<'w, S, N, V>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.current.lanes == 0 {
            while self.next == self.search.len {
                if self.search.is_over {
                    return None;
                }
                let (search, points) = (&mut self.search, self.points);
                vectorised(
                    #[inline(always)]
                    || search.advance(points),
                );
                self.next = 0;
            }
            self.current = self.search.found[self.next % BATCH];
            self.next += 1;
        }
        let Hits { leaf, lanes } = self.current;
        self.current.lanes = lanes & (lanes - 1);
        let position = leaf as usize * LEAF + lanes.trailing_zeros() as usize;
        Some(self.points.neighbour(position, &self.search.origin))
    }
}

impl<S: Float, const N: usize, V, W: Space<S, N>> FusedIterator for Within<'_, S, N, V, W> {}

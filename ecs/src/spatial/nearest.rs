//! The search for the nearest points.

use core::array;
use std::collections::BinaryHeap;

use super::bvh::{WIDTH, lanes_where};
use super::metric::{Flat, Origin};
use super::points::{LEAF, Neighbour, Points, is_finite};
use super::scalar::Float;
use crate::parallel::simd::vectorised;

/// A squared distance, an entity's index and a position in the tree, in one number that sorts by those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u128);

impl Rank {
    #[inline(always)]
    fn new(distance: impl Float, id: u32, position: usize) -> Self {
        Self(u128::from(distance.bits()) << 64 | u128::from(id) << 32 | position as u128)
    }

    #[inline(always)]
    fn distance<S: Float>(self) -> S {
        S::of_bits((self.0 >> 64) as u64)
    }

    #[inline(always)]
    fn position(self) -> usize {
        self.0 as u32 as usize
    }
}

struct Search<'w, S, const N: usize, V> {
    points: &'w Points<S, N, V>,
    origin: Origin<S, N, Flat>,
    wanted: usize,
    best: BinaryHeap<Rank>,
    /// What a point must beat to be among the best.
    worst: Rank,
}

impl<S: Float, const N: usize, V> Search<'_, S, N, V> {
    /// Searches the children of a node, nearest first. It recurses once for each level.
    fn visit_node(&mut self, level: usize, index: usize) {
        vectorised(
            #[inline(always)]
            || {
                let (node, origin) = (self.points.bvh.node(level, index), self.origin);
                let distances: [S; WIDTH] = array::from_fn(|lane| origin.distance_to(node, lane));
                let mut pending = node.present;
                loop {
                    let limit = self.worst.distance();
                    pending &= lanes_where::<WIDTH>(|lane| distances[lane] <= limit);
                    let rank =
                        |lane| Rank::new(distances[lane % WIDTH], node.ids[lane % WIDTH], lane);
                    // Ids prune where many points lie at one place.
                    let Some(nearest) = set_lanes(pending).map(rank).min() else {
                        return;
                    };
                    if nearest > self.worst {
                        return;
                    }
                    pending ^= 1 << nearest.position();
                    let child = index * WIDTH + nearest.position();
                    match level {
                        0 => self.visit_leaf(child),
                        _ => self.visit_node(level - 1, child),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn visit_leaf(&mut self, index: usize) {
        let (leaf, origin, limit) = (
            &self.points.leaves[index],
            self.origin,
            self.worst.distance(),
        );
        let distances: [S; LEAF] = array::from_fn(|lane| leaf.distance(lane, &origin));
        for lane in set_lanes(lanes_where::<LEAF>(|lane| distances[lane] <= limit)) {
            let lane = lane % LEAF;
            self.offer(Rank::new(
                distances[lane],
                leaf.ids[lane],
                index * LEAF + lane,
            ));
        }
    }

    #[inline(always)]
    fn offer(&mut self, rank: Rank) {
        if rank > self.worst {
            return;
        } else if self.best.len() < self.wanted {
            self.best.push(rank);
        } else if let Some(mut worst) = self.best.peek_mut() {
            *worst = rank;
        }
        if let Some(worst) = self.best.peek().filter(|_| self.best.len() == self.wanted) {
            self.worst = *worst;
        }
    }
}

#[inline(always)]
fn set_lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl<S: Float, const N: usize, V> Points<S, N, V> {
    /// Up to `count` points, nearest first, with ties by entity.
    pub(crate) fn nearest(
        &self,
        point: [S; N],
        count: usize,
    ) -> impl DoubleEndedIterator<Item = Neighbour<'_, S, N, V>> + ExactSizeIterator + Clone {
        let (origin, wanted) = (Origin { point, space: Flat }, count.min(self.len()));
        let mut search = Search {
            points: self,
            origin,
            wanted,
            best: BinaryHeap::with_capacity(wanted),
            worst: Rank::new(S::INFINITY, u32::MAX, u32::MAX as usize),
        };
        if wanted > 0 && is_finite(point) {
            search.visit_node(self.bvh.depth() - 1, 0);
        }
        let ranks = search.best.into_sorted_vec().into_iter();
        ranks.map(move |rank| self.neighbour(rank.position(), &origin))
    }
}

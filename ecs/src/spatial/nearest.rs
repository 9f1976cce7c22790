//! The search for the nearest points.

use core::hint::select_unpredictable;

use super::bvh::{WIDTH, lanes_where};
use super::metric::{Flat, Origin};
use super::points::{LEAF, Neighbour, Points, is_finite};
use super::scalar::{Float, larger, smaller};
use crate::parallel::simd::vectorised;

/// A squared distance, an entity's index and a position in the tree, in one number that sorts by those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u128);

impl Rank {
    #[inline(always)]
    fn new(distance: impl Float, id: u32, position: usize) -> Self {
        Self(u128::from(distance.bits()) << 64 | u128::from(id) << 32 | position as u128)
    }

    /// What every point at this distance or nearer beats.
    #[inline(always)]
    fn limit(distance: impl Float) -> Self {
        Self::new(distance, u32::MAX, u32::MAX as usize)
    }

    #[inline(always)]
    fn is_limit(self) -> bool {
        self.0 as u64 == u64::MAX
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

/// What a search has found so far.
trait Found {
    /// What a point must beat to be kept.
    fn worst(&self) -> Rank;
    /// How many points are wanted, while it has none.
    fn wanted_at_first(&self) -> Option<usize>;
    fn offer(&mut self, rank: Rank);
}

/// The one best rank, or at first a limit.
impl Found for Rank {
    #[inline(always)]
    fn worst(&self) -> Rank {
        *self
    }

    #[inline(always)]
    fn wanted_at_first(&self) -> Option<usize> {
        self.is_limit().then_some(1)
    }

    #[inline(always)]
    fn offer(&mut self, rank: Rank) {
        *self = rank.min(*self);
    }
}

/// The best ranks so far.
struct Best {
    wanted: usize,
    /// Sorted, unless more than a leaf's worth are wanted. Then it holds up to twice as many, in any order.
    ranks: Vec<Rank>,
    worst: Rank,
}

impl Found for Best {
    #[inline(always)]
    fn worst(&self) -> Rank {
        self.worst
    }

    #[inline(always)]
    fn wanted_at_first(&self) -> Option<usize> {
        self.ranks.is_empty().then_some(self.wanted)
    }

    #[inline(always)]
    fn offer(&mut self, rank: Rank) {
        if rank > self.worst {
            return;
        }
        self.ranks.push(rank);
        if self.wanted <= LEAF {
            let ranks = &mut self.ranks[..];
            let mut hole = ranks.len() - 1;
            while hole > 0 && ranks[hole - 1] > rank {
                ranks[hole] = ranks[hole - 1];
                hole -= 1;
            }
            ranks[hole] = rank;
        } else if self.ranks.len() == 2 * self.wanted {
            self.ranks.select_nth_unstable(self.wanted - 1);
        } else {
            return;
        }
        self.cut();
    }
}

impl Best {
    /// Drops the ranks beyond those that are wanted, of which the last must be the worst.
    #[inline(always)]
    fn cut(&mut self) {
        self.ranks.truncate(self.wanted);
        self.worst = *self.ranks.get(self.wanted - 1).unwrap_or(&self.worst);
    }

    fn into_sorted(mut self) -> Vec<Rank> {
        if self.wanted > LEAF {
            self.ranks.sort_unstable();
            self.cut();
        }
        self.ranks
    }
}

struct Search<'w, S, const N: usize, V, F> {
    points: &'w Points<S, N, V>,
    origin: Origin<S, N, Flat>,
    best: F,
}

impl<S: Float, const N: usize, V, F: Found> Search<'_, S, N, V, F> {
    /// Searches the children of a node, nearest first. It recurses once for each level.
    fn visit_node(&mut self, level: usize, index: usize) {
        vectorised(
            #[inline(always)]
            || {
                let (node, origin) = (self.points.bvh.node(level, index), self.origin);
                let distances = each_lane::<S, WIDTH>(|lane| origin.distance_to(node, lane));
                let mut pending = node.present;
                loop {
                    let limit = self.best.worst().distance();
                    pending &= lanes_where::<WIDTH>(|lane| distances[lane] <= limit);
                    if pending == 0 {
                        return;
                    }
                    let lane = least_lane(&distances, pending);
                    pending ^= 1 << lane;
                    // Ids prune where many points lie at one place.
                    if Rank::new(distances[lane], node.ids[lane], 0) > self.best.worst() {
                        continue;
                    }
                    match level {
                        0 => self.visit_leaf(index * WIDTH + lane),
                        _ => self.visit_node(level - 1, index * WIDTH + lane),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn visit_leaf(&mut self, index: usize) {
        let (leaf, origin, best) = (&self.points.leaves[index], self.origin, &mut self.best);
        let distances = each_lane::<S, LEAF>(|lane| leaf.distance(lane, &origin));
        let limit = best.worst().distance();
        let mut lanes = lanes_where::<LEAF>(|lane| distances[lane] <= limit);
        if let Some(wanted) = best.wanted_at_first() {
            lanes = nearest_lanes(&distances, lanes, wanted);
        }
        for lane in set_lanes(lanes).map(|lane| lane % LEAF) {
            best.offer(Rank::new(
                distances[lane],
                leaf.ids[lane],
                index * LEAF + lane,
            ));
        }
    }
}

#[inline(always)]
fn each_lane<S: Float, const LANES: usize>(value: impl Fn(usize) -> S) -> [S; LANES] {
    let mut values = [S::ZERO; LANES];
    for (lane, it) in values.iter_mut().enumerate() {
        *it = value(lane);
    }
    values
}

/// The first of `lanes` that has their least distance.
#[inline(always)]
fn least_lane<S: Float>(distances: &[S; WIDTH], lanes: u32) -> usize {
    let is_set = |lane: usize| lanes >> lane & 1 == 1;
    let all = each_lane::<S, WIDTH>(|it| {
        if is_set(it) {
            distances[it]
        } else {
            S::INFINITY
        }
    });
    let halves = each_lane::<S, 4>(|lane| smaller(all[lane], all[lane + 4]));
    let least = smaller(smaller(halves[0], halves[2]), smaller(halves[1], halves[3]));
    (lanes & lanes_where::<WIDTH>(|lane| distances[lane] == least)).trailing_zeros() as usize
        % WIDTH
}

/// The `wanted` nearest of `lanes`, and perhaps a few more. A few halvings of the limit cost less than
/// sorting the others would.
#[inline(always)]
fn nearest_lanes<S: Float>(distances: &[S; LEAF], mut lanes: u32, wanted: usize) -> u32 {
    // Any upper end is right, and the farthest of a few lanes is a good guess.
    let (mut low, mut high) = (
        S::ZERO,
        distances[..4].iter().copied().fold(S::ZERO, larger),
    );
    for _ in 0..4 {
        let middle = (low + high) * (S::ONE / (S::ONE + S::ONE));
        let nearer = lanes_where::<LEAF>(|lane| distances[lane] <= middle);
        let is_enough = nearer.count_ones() as usize >= wanted;
        (low, high, lanes) =
            select_unpredictable(is_enough, (low, middle, nearer), (middle, high, lanes));
    }
    lanes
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
            best: Best {
                wanted,
                ranks: Vec::with_capacity(wanted + 1),
                worst: Rank::limit(S::INFINITY),
            },
        };
        if wanted > 0 && is_finite(point) {
            search.visit_node(self.bvh.depth() - 1, 0);
        }
        let ranks = search.best.into_sorted().into_iter();
        ranks.map(move |rank| self.neighbour(rank.position(), &origin))
    }

    /// The nearest point, if it is within `radius`.
    pub(crate) fn nearest_within(
        &self,
        point: [S; N],
        radius: S,
    ) -> Option<Neighbour<'_, S, N, V>> {
        let origin = Origin { point, space: Flat };
        let mut search = Search {
            points: self,
            origin,
            best: Rank::limit(radius * radius),
        };
        if self.len() > 0 && radius >= S::ZERO && is_finite(point) {
            search.visit_node(self.bvh.depth() - 1, 0);
        }
        (!search.best.is_limit()).then(|| self.neighbour(search.best.position(), &origin))
    }
}

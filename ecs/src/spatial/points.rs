//! Points with a value each, arranged for searches.

use core::array;

use super::bvh::{Bounds, Bvh};
use super::kd::{self, Item};
use super::metric::{Origin, Space, length_squared};
use super::scalar::Float;
use crate::meta::entity::Entity;
use crate::parallel::batches::share_mut;

/// The points of a leaf. Their distances are worked out at once, with vector instructions.
pub(super) const LEAF: usize = 32;
/// The leaves that a thread fills at a time.
const LEAVES_PER_BATCH: usize = 128;

/// What a search of a spatial index has found. `S` is `f32` or `f64`, and `N` is 2 or 3.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "Neighbor")]
pub struct Neighbour<'w, S, const N: usize, V> {
    /// The entity.
    pub entity: Entity,
    /// Its point, as the index's function gave it.
    pub point: [S; N],
    /// The value that the index keeps beside the point.
    pub value: &'w V,
    /// Its point less that of the search. In a world that wraps, it is the shortest such offset.
    pub offset: [S; N],
    /// The squared length of `offset`.
    pub distance_squared: S,
}

impl<S: Copy, const N: usize, V> Clone for Neighbour<'_, S, N, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Copy, const N: usize, V> Copy for Neighbour<'_, S, N, V> {}

/// Points in ascending order of their entities. Lanes with no point hold NaN, which is near nothing.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Leaf<S, const N: usize> {
    pub(super) coordinates: [[S; LEAF]; N],
    /// The index of each entity.
    pub(super) ids: [u32; LEAF],
}

impl<S: Float, const N: usize> Leaf<S, N> {
    const EMPTY: Self = Self {
        coordinates: [[S::NAN; LEAF]; N],
        ids: [0; LEAF],
    };

    #[inline(always)]
    fn point(&self, lane: usize) -> [S; N] {
        array::from_fn(|axis| self.coordinates[axis][lane])
    }

    #[inline(always)]
    pub(super) fn distance(&self, lane: usize, origin: &Origin<S, N, impl Space<S, N>>) -> S {
        length_squared(origin.offset(self.point(lane)))
    }
}

/// A point while the tree is built.
struct Unplaced<S, const N: usize> {
    point: [S; N],
    id: u32,
    /// The position of its value in [`Points::unsorted`].
    source: u32,
}

impl<S: Float, const N: usize> Item<S, N> for Unplaced<S, N> {
    const LEAF: usize = LEAF;
    const CORNERS: usize = 1;

    #[inline(always)]
    fn corner(&self, _: usize) -> &[S; N] {
        &self.point
    }

    #[inline(always)]
    fn id(&self) -> u32 {
        self.id
    }
}

/// A k-d tree. Its layout depends only on the entities and their points.
pub struct Points<S, const N: usize, V> {
    pub(super) bvh: Bvh<S, N>,
    pub(super) leaves: Vec<Leaf<S, N>>,
    /// One for each lane of `leaves` that has a point.
    entries: Vec<(Entity, V)>,
    /// Scratch for a build, like the two below.
    unplaced: Vec<Unplaced<S, N>>,
    unsorted: Vec<Option<(Entity, V)>>,
    bounds: Vec<Bounds<S, N>>,
}

impl<S, const N: usize, V> Default for Points<S, N, V> {
    fn default() -> Self {
        Self {
            bvh: Bvh::default(),
            leaves: Vec::new(),
            entries: Vec::new(),
            unplaced: Vec::new(),
            unsorted: Vec::new(),
            bounds: Vec::new(),
        }
    }
}

impl<S: Float, const N: usize, V> Points<S, N, V> {
    /// Replaces the contents with those of `points` that are finite. Their entities are all alive.
    pub(crate) fn rebuild(&mut self, points: impl Iterator<Item = (Entity, ([S; N], V))>) {
        self.entries.clear();
        self.unplaced.clear();
        self.unsorted.clear();
        points.for_each(|(entity, (point, value))| {
            if is_finite(point) {
                self.unplaced.push(Unplaced {
                    point,
                    id: entity.index,
                    source: self.unsorted.len() as u32,
                });
                self.unsorted.push(Some((entity, value)));
            }
        });
        kd::sort(&mut self.unplaced, 0);
        self.fill_leaves();
        self.bvh.rebuild(&mut self.bounds);
        let unsorted = &mut self.unsorted[..];
        let take = |it: &Unplaced<S, N>| unsorted[it.source as usize].take();
        let entries = self.unplaced.iter().map(take);
        (self.entries).extend(entries.map(|it| it.expect("each value has one point")));
    }

    fn fill_leaves(&mut self) {
        let count = self.unplaced.len().div_ceil(LEAF);
        self.leaves.resize(count, Leaf::EMPTY);
        self.bounds.resize(count, Bounds::EMPTY);
        let batches = (self.unplaced.chunks_mut(LEAVES_PER_BATCH * LEAF))
            .zip(self.leaves.chunks_mut(LEAVES_PER_BATCH))
            .zip(self.bounds.chunks_mut(LEAVES_PER_BATCH));
        share_mut(batches, |((points, leaves), bounds)| {
            for ((points, leaf), bounds) in points.chunks_mut(LEAF).zip(leaves).zip(bounds) {
                points.sort_unstable_by_key(|it| it.id);
                (*leaf, *bounds) = (Leaf::EMPTY, Bounds::EMPTY);
                for (lane, it) in points.iter().enumerate() {
                    (0..N).for_each(|axis| leaf.coordinates[axis][lane] = it.point[axis]);
                    leaf.ids[lane] = it.id;
                    *bounds = bounds.union(it.bounds());
                }
            }
        });
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The point at a position, which counts the lanes of all leaves.
    #[inline(always)]
    pub(super) fn neighbour(
        &self,
        position: usize,
        origin: &Origin<S, N, impl Space<S, N>>,
    ) -> Neighbour<'_, S, N, V> {
        let point = self.leaves[position / LEAF].point(position % LEAF);
        let ((entity, value), offset) = (&self.entries[position], origin.offset(point));
        Neighbour {
            entity: *entity,
            point,
            value,
            offset,
            distance_squared: length_squared(offset),
        }
    }
}

#[inline(always)]
pub(super) fn is_finite<S: Float, const N: usize>(point: [S; N]) -> bool {
    point.iter().fold(true, |all, it| all & it.is_finite())
}

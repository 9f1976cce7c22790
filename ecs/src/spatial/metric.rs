//! Distances in a flat world, and in one that wraps.
//!
//! The distance to a box is worked out with the same operations as that to a point, and rounding never
//! reverses an order. So a box is never farther than a point in it, and a search needs no margin.

use core::array;

use super::bvh::Node;
use super::scalar::{Float, larger, smaller};

/// The shape of a world.
pub(crate) trait Space<S: Float, const N: usize>: Copy {
    /// The shortest offset that leads to the same place as `offset`.
    fn shorten(&self, axis: usize, offset: S) -> S;

    /// At most the length of any offset from `low` to `high`, once it is shortened.
    fn gap(&self, axis: usize, low: S, high: S) -> S;
}

#[derive(Clone, Copy)]
pub(crate) struct Flat;

impl<S: Float, const N: usize> Space<S, N> for Flat {
    #[inline(always)]
    fn shorten(&self, _: usize, offset: S) -> S {
        offset
    }

    #[inline(always)]
    fn gap(&self, _: usize, low: S, high: S) -> S {
        larger(larger(S::ZERO, low), S::ZERO - high)
    }
}

/// A world that wraps. On an axis that does not, both numbers are 0.
#[derive(Clone, Copy)]
pub(crate) struct Wrapped<S, const N: usize> {
    size: [S; N],
    inverse: [S; N],
}

impl<S: Float, const N: usize> Wrapped<S, N> {
    #[inline(always)]
    pub(crate) fn new(size: [S; N]) -> Self {
        let wraps = |size: S| size > S::ZERO && size.is_normal();
        Self {
            size: size.map(|it| if wraps(it) { it } else { S::ZERO }),
            inverse: size.map(|it| if wraps(it) { S::ONE / it } else { S::ZERO }),
        }
    }

    /// The whole number of trips around the world that is nearest to `offset`.
    #[inline(always)]
    fn trips(&self, axis: usize, offset: S) -> S {
        offset * self.inverse[axis] + S::ROUNDER - S::ROUNDER
    }
}

impl<S: Float, const N: usize> Space<S, N> for Wrapped<S, N> {
    #[inline(always)]
    fn shorten(&self, axis: usize, offset: S) -> S {
        offset - self.trips(axis, offset) * self.size[axis]
    }

    #[inline(always)]
    fn gap(&self, axis: usize, low: S, high: S) -> S {
        let (fewest, most) = (self.trips(axis, low), self.trips(axis, high));
        let after = |trips: S| {
            let length = trips * self.size[axis];
            Space::<S, N>::gap(&Flat, axis, low - length, high - length)
        };
        let gap = smaller(after(fewest), after(most));
        if most - fewest > S::ONE { S::ZERO } else { gap }
    }
}

/// The point that a search starts from, in its world.
#[derive(Clone, Copy)]
pub(super) struct Origin<S, const N: usize, W> {
    pub(super) point: [S; N],
    pub(super) space: W,
}

impl<S: Float, const N: usize, W: Space<S, N>> Origin<S, N, W> {
    #[inline(always)]
    pub(super) fn offset(&self, point: [S; N]) -> [S; N] {
        array::from_fn(|axis| self.space.shorten(axis, point[axis] - self.point[axis]))
    }

    /// At most the squared distance of any point in a child of `node`.
    #[inline(always)]
    pub(super) fn distance_to(&self, node: &Node<S, N>, lane: usize) -> S {
        length_squared::<S, N>(array::from_fn(|axis| {
            let [low, high] = [node.min[axis][lane], node.max[axis][lane]];
            (self.space).gap(axis, low - self.point[axis], high - self.point[axis])
        }))
    }
}

#[inline(always)]
pub(super) fn length_squared<S: Float, const N: usize>(offset: [S; N]) -> S {
    let mut sum = offset[0] * offset[0];
    for part in &offset[1..] {
        sum = sum + *part * *part;
    }
    sum
}

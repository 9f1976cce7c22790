//! Puts items in k-d order, in which each aligned run of 1, 2, 4 or more leaves is compact in space.
//!
//! A run is split by count, along its longest axis. So the work is the same for any spread of items, and
//! there is no cell size that an outlier could spoil. Ties go by id, so which items share a leaf does
//! not depend on the order that they came in.

use core::cmp::Ordering;

use super::bvh::Bounds;
use super::scalar::Float;
use crate::parallel::batches::share_mut;
use crate::parallel::threads::Threads;

/// Fewer items than this are sorted by one thread.
const WORTH_THREADS: usize = 4096;

/// A point or a box.
pub(super) trait Item<S: Float, const N: usize>: Send {
    /// The number of items in a leaf.
    const LEAF: usize;
    /// How many corners tell where it is. A long box and a short one may share their lower corner.
    const CORNERS: usize;

    fn corner(&self, corner: usize) -> &[S; N];

    /// A number that no other item has.
    fn id(&self) -> u32;

    #[inline(always)]
    fn bounds(&self) -> Bounds<S, N> {
        Bounds {
            min: *self.corner(0),
            max: *self.corner(Self::CORNERS - 1),
            id: self.id(),
        }
    }
}

/// Some items, and the position of the first in the whole array.
struct Run<'a, T>(&'a mut [T], usize);

/// Sorts `items`, which start at the position `first` of the whole array, on the threads that are available.
pub(super) fn sort<S: Float, const N: usize, T: Item<S, N>>(items: &mut [T], first: usize) {
    let threads = Threads::available().min(items.len() / WORTH_THREADS);
    if threads < 2 {
        return sort_run(Run(items, first));
    }
    let mut runs = vec![Run(items, first)];
    for _ in 0..(8 * threads).ilog2() {
        share_mut(runs.iter_mut(), |run| _ = split(run));
        let halves = runs.into_iter().map(|run| {
            let middle = middle::<S, N, T>(&run).unwrap_or(0);
            run.cut(middle)
        });
        runs = halves.flatten().filter(|run| !run.0.is_empty()).collect();
    }
    share_mut(runs.into_iter(), sort_run);
}

impl<T> Run<'_, T> {
    fn cut(self, middle: usize) -> [Self; 2] {
        let (low, high) = self.0.split_at_mut(middle);
        [Run(low, self.1), Run(high, self.1 + middle)]
    }
}

/// Each call takes one bit of the leaves' numbers, so the recursion is shallow.
fn sort_run<S: Float, const N: usize, T: Item<S, N>>(mut run: Run<'_, T>) {
    if let Some(middle) = split(&mut run) {
        run.cut(middle).into_iter().for_each(sort_run);
    }
}

/// Where `run` is split: at the roundest number of leaves. `None` if it lies in one leaf.
fn middle<S: Float, const N: usize, T: Item<S, N>>(
    Run(items, first): &Run<'_, T>,
) -> Option<usize> {
    let [low, high] = [*first, first + items.len().checked_sub(1)?].map(|it| it / T::LEAF);
    let bit = (low ^ high).checked_ilog2()?;
    Some((high >> bit << bit) * T::LEAF - first)
}

/// Moves the items that are lowest on the longest axis before the middle, and gives that.
fn split<S: Float, const N: usize, T: Item<S, N>>(run: &mut Run<'_, T>) -> Option<usize> {
    let middle = middle::<S, N, T>(run)?;
    let mut longest = (S::NEG_INFINITY, 0, 0);
    for corner in 0..T::CORNERS {
        let point = |item: &T| Bounds {
            min: *item.corner(corner),
            max: *item.corner(corner),
            id: 0,
        };
        let Bounds { min, max, .. } = run.0.iter().map(point).fold(Bounds::EMPTY, Bounds::union);
        for axis in 0..N {
            if max[axis] - min[axis] > longest.0 {
                longest = (max[axis] - min[axis], corner, axis);
            }
        }
    }
    let (_, corner, axis) = longest;
    run.0.select_nth_unstable_by(middle, |a, b| {
        let (x, y) = (a.corner(corner)[axis], b.corner(corner)[axis]);
        let is_less = (x < y) | ((x == y) & (a.id() < b.id()));
        match (is_less, a.id() == b.id()) {
            (true, _) => Ordering::Less,
            (false, true) => Ordering::Equal,
            (false, false) => Ordering::Greater,
        }
    });
    Some(middle)
}

//! A uniform grid for boxes of like size.

use core::array;
use core::ops::Range;

use super::proxy::{Proxy, ProxyId};
use super::scalar::larger;

/// The most axes that divide the grid. Further axes only take part in the overlap test.
pub(super) const AXES: usize = 3;
/// A cell's size is at least this fraction of its distance from zero, so an axis has at most about 2^20
/// cells.
const FINEST: f32 = 1.0 / (1 << 19) as f32;
const LAST_CELL: u32 = (1 << 21) - 1;
/// Cells in a row are hashed in blocks of this many, so that neighbours stay together.
pub(super) const BLOCK: u64 = 32;
/// A level with at most this many cells for each box needs no hashing.
const CELLS_PER_BOX: u64 = 8;

impl<const N: usize> Proxy<N> {
    /// The binary exponent of the cell size that this box needs.
    #[inline]
    pub(super) fn size_class(&self) -> u8 {
        let size = (0..N.min(AXES)).fold(0.0, |size, d| {
            larger(
                larger(size, self.min[d].abs() * FINEST),
                self.max[d] - self.min[d],
            )
        });
        (size.to_bits() >> 23) as u8
    }
}

/// How a level's cells are cut along one axis.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// The least and the greatest lower corner.
    low: f32,
    high: f32,
    /// The length of the longest box.
    pub(super) extent: f32,
    /// Cells in a unit of length. If a box is infinite this is 0, which puts all boxes in cell 0.
    scale: f32,
    /// The number of the last cell.
    last: u32,
    /// `last` as a float, which saves a conversion for each box.
    limit: f32,
}

impl Axis {
    const EMPTY: Self = Self {
        low: f32::INFINITY,
        high: f32::NEG_INFINITY,
        extent: 0.0,
        scale: 0.0,
        last: 0,
        limit: 0.0,
    };

    #[inline(always)]
    fn include(&mut self, min: f32, max: f32) {
        self.low = if min < self.low { min } else { self.low };
        self.high = larger(self.high, min);
        self.extent = larger(self.extent, max - min);
    }

    fn absorb(&mut self, other: Self) {
        self.low = self.low.min(other.low);
        self.high = self.high.max(other.high);
        self.extent = self.extent.max(other.extent);
    }

    fn least_cell(&self) -> f32 {
        self.extent
            .max(self.low.abs().max(self.high.abs()) * FINEST)
    }

    pub(super) fn cut(&mut self) {
        // The subtraction that gave the extent may have rounded down.
        self.extent = self.extent.next_up();
        // With this margin for rounding, boxes that meet are at most one cell apart.
        let size = self.least_cell() + (self.high - self.low) * (FINEST / 2.0);
        self.scale = if size < f32::INFINITY {
            size.max(f32::MIN_POSITIVE).recip()
        } else {
            0.0
        };
        self.limit = LAST_CELL as f32;
        self.last = self.cell(self.high) as u32;
        self.limit = self.last as f32;
    }

    /// The cell of `position`. The search relies only on this never falling as `position` rises.
    #[inline(always)]
    fn cell(&self, position: f32) -> u64 {
        let cell = larger(0.0, (position - self.low) * self.scale);
        let cell = if cell < self.limit { cell } else { self.limit };
        // SAFETY: `larger` turned a NaN or a negative number into 0, and `limit` is at most `LAST_CELL`.
        // So `cell` is finite and fits an `i32`.
        (unsafe { cell.to_int_unchecked::<i32>() }) as u64
    }

    pub(super) fn cells(&self) -> u64 {
        u64::from(self.last) + 1
    }
}

#[derive(Clone)]
pub(super) struct Level {
    pub(super) axes: [Axis; AXES],
    pub(super) entries: Range<usize>,
    pub(super) first_bucket: usize,
    /// The right shift that turns a hash into a bucket. `None` if each cell has its own bucket.
    pub(super) shift: Option<u32>,
    /// The bits that are set in some key, and those that are set in all.
    pub(super) key_bits: (u32, u32),
}

impl Level {
    pub(super) const EMPTY: Self = Self {
        axes: [Axis::EMPTY; AXES],
        entries: 0..0,
        first_bucket: 0,
        shift: None,
        key_bits: (0, u32::MAX),
    };

    /// One level for all the proxies of `ids`, if they are of like size, which is the usual case.
    pub(super) fn for_all<const N: usize>(ids: &[ProxyId], proxies: &[Proxy<N>]) -> Option<Self> {
        let (mut level, mut smallest) = (Self::EMPTY, f32::INFINITY);
        for chunk in ids.chunks(256) {
            for proxy in chunk.iter().map(|id| &proxies[id.index()]) {
                level.include(proxy);
                let size =
                    (0..N.min(AXES)).fold(0.0, |size, d| larger(size, proxy.max[d] - proxy.min[d]));
                smallest = if size < smallest { size } else { smallest };
            }
            let fits = |axis: &Axis| axis.least_cell() <= 4.0 * smallest;
            if !level.axes.iter().take(N).all(fits) {
                return None;
            }
        }
        Some(level)
    }

    /// Grows the level to cover one more box.
    #[inline(always)]
    pub(super) fn include<const N: usize>(&mut self, proxy: &Proxy<N>) {
        (0..N.min(AXES)).for_each(|d| self.axes[d].include(proxy.min[d], proxy.max[d]));
        self.key_bits = (self.key_bits.0 | proxy.key, self.key_bits.1 & proxy.key);
        self.entries.end += 1;
    }

    /// Grows the level to cover the boxes of `other`.
    pub(super) fn absorb(&mut self, other: &Self) {
        (0..AXES).for_each(|d| self.axes[d].absorb(other.axes[d]));
        let (some, all) = other.key_bits;
        self.key_bits = (self.key_bits.0 | some, self.key_bits.1 & all);
        self.entries.end += other.entries.end;
    }

    /// Chooses how cells map to buckets, and gives the number of buckets.
    pub(super) fn choose_buckets(&mut self) -> usize {
        let cells: u64 = self.axes.iter().map(Axis::cells).product();
        let len = self.entries.len();
        if self.key_bits.0 == self.key_bits.1 && cells <= CELLS_PER_BOX * len as u64 {
            return cells as usize;
        }
        let buckets = (len + len / 4 + 2).next_power_of_two();
        self.shift = Some(u64::BITS - buckets.ilog2());
        buckets + BLOCK as usize
    }

    /// The cell of `position(d)` on each axis `d`.
    #[inline(always)]
    pub(super) fn cells<const N: usize>(&self, position: impl Fn(usize) -> f32) -> [u64; AXES] {
        array::from_fn(|d| {
            if d < N {
                self.axes[d].cell(position(d))
            } else {
                0
            }
        })
    }

    #[inline(always)]
    pub(super) fn number(&self, [x, y, z]: [u64; AXES]) -> u64 {
        x + self.axes[0].cells() * (y + self.axes[1].cells() * z)
    }

    #[inline(always)]
    pub(super) fn cell_of<const N: usize>(&self, proxy: &Proxy<N>) -> u64 {
        self.number(self.cells::<N>(|d| proxy.min[d]))
    }

    #[inline(always)]
    pub(super) fn bucket(&self, cell: u64, key: u32) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.first_bucket
            + self.shift.map_or(cell, |shift| {
                let mixed = ((cell / BLOCK) ^ (u64::from(key) << 32)).wrapping_mul(ODD);
                ((mixed ^ (mixed >> 32)).wrapping_mul(ODD) >> shift) + cell % BLOCK
            }) as usize
    }

    /// About how many runs of buckets a box must look at, if it covers `cells(d)` on each axis.
    #[inline(always)]
    pub(super) fn runs(&self, cells: impl Fn(usize) -> u64) -> u64 {
        let in_a_row = self.shift.map_or(1, |_| 1 + cells(0) / BLOCK);
        in_a_row * cells(1) * cells(2)
    }

    /// The estimated cost of looking up each box of `other` in this level.
    pub(super) fn cost_for(&self, other: &Self) -> u64 {
        let runs = self.runs(|d| {
            let (axis, extent) = (&self.axes[d], other.axes[d].extent);
            (((axis.extent + extent) * axis.scale) as u64).min(axis.last.into()) + 1
        });
        runs.min(self.entries.len() as u64) * other.entries.len() as u64
    }
}

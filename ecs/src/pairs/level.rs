//! A member's box, and a uniform grid for boxes of like size.

use core::array;
use core::ops::Range;

use super::members::MemberId;

/// Further axes are tested, but do not divide the grid.
pub(super) const AXES: usize = 3;
/// A cell is at least this part of its distance from zero, so that an axis has about 2^20 at most.
const FINEST: f32 = 1.0 / (1 << 19) as f32;
const LAST_CELL: u32 = (1 << 21) - 1;
/// Cells in a row are hashed in blocks of this many, so that neighbours stay together.
pub(super) const BLOCK: u64 = 32;
/// A level with at most this many cells for each box needs no hashing.
const CELLS_PER_BOX: u64 = 8;

/// All that the broad phase knows of a member: its box, with no NaN, and the hash of its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Proxy<const N: usize> {
    pub(super) min: [f32; N],
    pub(super) max: [f32; N],
    pub(super) key: u32,
}

impl<const N: usize> Proxy<N> {
    pub(super) const BLANK: Self = Self {
        min: [0.0; N],
        max: [0.0; N],
        key: 0,
    };

    /// `None` for a box that overlaps nothing because it has a NaN.
    #[inline]
    pub(super) fn new((min, max): ([f32; N], [f32; N]), key: u32) -> Option<Self> {
        let broken = (0..N).fold(false, |any, d| any | min[d].is_nan() | max[d].is_nan());
        (!broken).then_some(Self { min, max, key })
    }

    /// Whether the keys hash alike and the boxes touch or overlap. It has no branch to mispredict.
    #[inline(always)]
    pub(super) fn meets(&self, other: &Self) -> bool {
        (0..N).fold(self.key == other.key, |all, d| {
            all & (self.min[d] <= other.max[d]) & (other.min[d] <= self.max[d])
        })
    }

    /// The binary exponent of the cell that it needs.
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

/// `known`, which is no NaN, unless `other` is larger.
#[inline(always)]
fn larger(known: f32, other: f32) -> f32 {
    if other > known { other } else { known }
}

/// How a level's cells are cut along one axis.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// The least and the greatest lower corner.
    low: f32,
    high: f32,
    /// No box is longer.
    pub(super) extent: f32,
    /// Cells in a unit of length. It is 0 if a box is infinite, and then all are in cell 0.
    scale: f32,
    last: u32,
    /// The same, which spares each box a conversion.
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

    /// It never falls as `position` rises, which is all that the search relies on.
    #[inline(always)]
    fn cell(&self, position: f32) -> u64 {
        let cell = larger(0.0, (position - self.low) * self.scale);
        let cell = if cell < self.limit { cell } else { self.limit };
        // SAFETY: it is a number from 0 to `LAST_CELL`.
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
    /// Leaves the bits of a hash that choose a bucket. None if each cell has its own bucket.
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

    /// One level for all the marks of `slots`, if they are of like size, as they mostly are.
    pub(super) fn for_all<const N: usize>(slots: &[MemberId], marks: &[Proxy<N>]) -> Option<Self> {
        let (mut level, mut smallest) = (Self::EMPTY, f32::INFINITY);
        for stretch in slots.chunks(256) {
            for mark in stretch.iter().map(|slot| &marks[slot.index()]) {
                level.include(mark);
                let size =
                    (0..N.min(AXES)).fold(0.0, |size, d| larger(size, mark.max[d] - mark.min[d]));
                smallest = if size < smallest { size } else { smallest };
            }
            let fits = |axis: &Axis| axis.least_cell() <= 4.0 * smallest;
            if !level.axes.iter().take(N).all(fits) {
                return None;
            }
        }
        Some(level)
    }

    /// Makes room for one more box.
    #[inline(always)]
    pub(super) fn include<const N: usize>(&mut self, mark: &Proxy<N>) {
        (0..N.min(AXES)).for_each(|d| self.axes[d].include(mark.min[d], mark.max[d]));
        self.key_bits = (self.key_bits.0 | mark.key, self.key_bits.1 & mark.key);
        self.entries.end += 1;
    }

    /// Makes room for the boxes of `other`.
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
    pub(super) fn cell_of<const N: usize>(&self, mark: &Proxy<N>) -> u64 {
        self.number(self.cells::<N>(|d| mark.min[d]))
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

    /// About what it costs to look up each box of `other` here.
    pub(super) fn cost_for(&self, other: &Self) -> u64 {
        let runs = self.runs(|d| {
            let (axis, extent) = (&self.axes[d], other.axes[d].extent);
            (((axis.extent + extent) * axis.scale) as u64).min(axis.last.into()) + 1
        });
        runs.min(self.entries.len() as u64) * other.entries.len() as u64
    }
}

//! Finds the boxes that overlap, in time that grows with their number and not with its square.
//!
//! Boxes of like size share a *level*: a uniform grid whose cells are as large as its largest box, with
//! each box in the cell of its lower corner. So a huge box has a level of its own and slows no other.
//! With no axes at all, what is left is a hash join on the keys.

use core::array;
use core::ops::{ControlFlow, Range};

use super::members::Slot;

/// Further axes are tested, but do not divide the grid.
const AXES: usize = 3;
/// A cell is at least this part of its distance from zero, so that an axis has about 2^20 at most.
const FINEST: f32 = 1.0 / (1 << 19) as f32;
const LAST_CELL: u32 = (1 << 21) - 1;
/// Cells in a row are hashed in blocks of this many, so that neighbours stay together.
const BLOCK: u64 = 32;
/// A level with at most this many cells for each box needs no hashing.
const CELLS_PER_BOX: u64 = 8;

/// All that the broad phase knows of a member: its box, with no NaN, and the hash of its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mark<const N: usize> {
    min: [f32; N],
    max: [f32; N],
    key: u32,
}

impl<const N: usize> Mark<N> {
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
    fn size_class(&self) -> u8 {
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

#[derive(Clone, Copy)]
struct Entry<const N: usize> {
    mark: Mark<N>,
    slot: Slot,
    cell: u64,
}

/// How a level's cells are cut along one axis.
#[derive(Clone, Copy, Default)]
struct Axis {
    /// The least and the greatest lower corner.
    low: f32,
    high: f32,
    /// No box is longer.
    extent: f32,
    /// Cells in a unit of length. It is 0 if a box is infinite, and then all are in cell 0.
    scale: f32,
    last: u32,
}

impl Axis {
    const EMPTY: Self = Self {
        low: f32::INFINITY,
        high: f32::NEG_INFINITY,
        extent: 0.0,
        scale: 0.0,
        last: 0,
    };

    #[inline(always)]
    fn include(&mut self, min: f32, max: f32) {
        self.low = if min < self.low { min } else { self.low };
        self.high = larger(self.high, min);
        self.extent = larger(self.extent, max - min);
    }

    fn cut(&mut self) {
        // The subtraction that gave the extent may have rounded down.
        self.extent = self.extent.next_up();
        let finest = self.low.abs().max(self.high.abs()) * FINEST;
        self.scale = self.extent.max(finest).max(f32::MIN_POSITIVE).recip();
        self.last = LAST_CELL;
        self.last = self.cell(self.high) as u32;
    }

    /// It never falls as `position` rises, which is all that the search relies on.
    #[inline(always)]
    fn cell(&self, position: f32) -> u64 {
        let cell = larger(0.0, (position - self.low) * self.scale);
        let last = self.last as f32;
        (if cell < last { cell } else { last }) as u32 as u64
    }

    fn cells(&self) -> u64 {
        u64::from(self.last) + 1
    }
}

#[derive(Clone)]
struct Level {
    axes: [Axis; AXES],
    entries: Range<usize>,
    first_bucket: usize,
    /// Leaves the bits of a hash that choose a bucket. None if each cell has its own bucket.
    shift: Option<u32>,
    /// The bits that are set in some key, and those that are set in all.
    key_bits: (u32, u32),
}

impl Level {
    const EMPTY: Self = Self {
        axes: [Axis::EMPTY; AXES],
        entries: 0..0,
        first_bucket: 0,
        shift: None,
        key_bits: (0, u32::MAX),
    };

    /// Chooses how cells map to buckets, and gives the number of buckets.
    fn choose_buckets(&mut self) -> usize {
        let cells: u64 = self.axes.iter().map(Axis::cells).product();
        let len = self.entries.len();
        if self.key_bits.0 == self.key_bits.1 && cells <= CELLS_PER_BOX * len as u64 {
            return cells as usize;
        }
        let buckets = (2 * len).next_power_of_two();
        self.shift = Some(u64::BITS - buckets.ilog2());
        buckets + BLOCK as usize
    }

    /// The cell of `position(d)` on each axis `d`.
    #[inline(always)]
    fn cells<const N: usize>(&self, position: impl Fn(usize) -> f32) -> [u64; AXES] {
        array::from_fn(|d| {
            if d < N {
                self.axes[d].cell(position(d))
            } else {
                0
            }
        })
    }

    #[inline(always)]
    fn number(&self, [x, y, z]: [u64; AXES]) -> u64 {
        x + self.axes[0].cells() * (y + self.axes[1].cells() * z)
    }

    #[inline(always)]
    fn bucket(&self, cell: u64, key: u32) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.first_bucket
            + self.shift.map_or(cell, |shift| {
                let mixed = ((cell / BLOCK) ^ (u64::from(key) << 32)).wrapping_mul(ODD);
                ((mixed ^ (mixed >> 32)).wrapping_mul(ODD) >> shift) + cell % BLOCK
            }) as usize
    }

    /// About how many runs of buckets a box must look at, if it covers `cells(d)` on each axis.
    #[inline(always)]
    fn runs(&self, cells: impl Fn(usize) -> u64) -> u64 {
        let in_a_row = self.shift.map_or(1, |_| 1 + cells(0) / BLOCK);
        in_a_row * cells(1) * cells(2)
    }

    /// About what it costs to look up each box of `other` here.
    fn cost_for(&self, other: &Self) -> u64 {
        let runs = self.runs(|d| {
            let (axis, extent) = (&self.axes[d], other.axes[d].extent);
            (((axis.extent + extent) * axis.scale) as u64).min(axis.last.into()) + 1
        });
        runs.min(self.entries.len() as u64) * other.entries.len() as u64
    }
}

/// Marks, sorted for searching. It keeps its memory from one build to the next.
#[derive(Clone, Default)]
pub(super) struct Grid<const N: usize> {
    levels: Vec<Level>,
    /// By bucket.
    entries: Vec<Entry<N>>,
    /// Where each bucket starts in `entries`.
    starts: Vec<u32>,
    /// For each slot of a build: its size class, and later its bucket and its cell.
    places: Vec<(usize, u64)>,
}

impl<const N: usize> Grid<N> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.entries.iter().map(|entry| entry.slot)
    }

    /// Replaces its contents with the marks of `slots`.
    pub(super) fn build(&mut self, slots: &[Slot], marks: &[Mark<N>]) {
        self.levels.clear();
        if slots.is_empty() {
            return self.entries.clear();
        }
        let level_of = self.measure_levels(slots, marks);
        let (mut entries, mut buckets) = (0, 0);
        for level in &mut self.levels {
            level.axes.iter_mut().take(N).for_each(Axis::cut);
            level.entries = entries..entries + level.entries.end;
            level.first_bucket = buckets;
            entries = level.entries.end;
            buckets += level.choose_buckets();
        }

        // A counting sort. Each bucket is counted two places up, and filled through the one above it.
        self.starts.clear();
        self.starts.resize(buckets + 2, 0);
        for (slot, place) in slots.iter().zip(&mut self.places) {
            let (mark, level) = (
                &marks[slot.index()],
                &self.levels[usize::from(level_of[place.0])],
            );
            let cell = level.number(level.cells::<N>(|d| mark.min[d]));
            *place = (level.bucket(cell, mark.key), cell);
            self.starts[place.0 + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        let entry = |slot: Slot, cell| Entry {
            mark: marks[slot.index()],
            slot,
            cell,
        };
        self.entries.resize(slots.len(), entry(slots[0], 0));
        for (&slot, &(bucket, cell)) in slots.iter().zip(&self.places) {
            let next = &mut self.starts[bucket + 1];
            self.entries[*next as usize] = entry(slot, cell);
            *next += 1;
        }
    }

    /// Makes a level for every two size classes, and gives the level of each class.
    fn measure_levels(&mut self, slots: &[Slot], marks: &[Mark<N>]) -> [u8; 256] {
        let (mut used, mut level_of) = ([false; 256], [0; 256]);
        self.places.clear();
        self.places.extend(slots.iter().map(|slot| {
            let class = usize::from(marks[slot.index()].size_class());
            used[class] = true;
            (class, 0)
        }));
        let mut top = usize::MAX;
        for class in (0..used.len()).rev().filter(|class| used[*class]) {
            if class + 1 != top {
                top = class;
                self.levels.push(Level::EMPTY);
            }
            level_of[class] = (self.levels.len() - 1) as u8;
        }
        for (slot, (class, _)) in slots.iter().zip(&self.places) {
            let (mark, level) = (
                &marks[slot.index()],
                &mut self.levels[usize::from(level_of[*class])],
            );
            (0..N.min(AXES)).for_each(|d| level.axes[d].include(mark.min[d], mark.max[d]));
            level.key_bits = (level.key_bits.0 | mark.key, level.key_bits.1 & mark.key);
            level.entries.end += 1;
        }
        level_of
    }

    /// Gives each two of its own marks that meet, once, in either order.
    pub(super) fn join_self(
        &self,
        found: &mut impl FnMut(Slot, Slot) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (index, level) in self.levels.iter().enumerate() {
            for position in level.entries.clone() {
                let entry = &self.entries[position];
                self.search(level, &entry.mark, Some(position), |other| {
                    found(entry.slot, other)
                })?;
            }
            for coarser in &self.levels[..index] {
                self.join_levels(level, self, coarser, found)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Gives each mark of its own with each of `other` that it meets, once.
    pub(super) fn join(
        &self,
        other: &Self,
        found: &mut impl FnMut(Slot, Slot) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for ours in &self.levels {
            for theirs in &other.levels {
                self.join_levels(ours, other, theirs, found)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn join_levels(
        &self,
        ours: &Level,
        other: &Self,
        theirs: &Level,
        found: &mut impl FnMut(Slot, Slot) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let swapped = ours.cost_for(theirs) < theirs.cost_for(ours);
        let (seekers, grid, level) = if swapped {
            (&other.entries[theirs.entries.clone()], self, ours)
        } else {
            (&self.entries[ours.entries.clone()], other, theirs)
        };
        seekers.iter().try_for_each(|seeker| {
            grid.search(level, &seeker.mark, None, |hit| {
                if swapped {
                    found(hit, seeker.slot)
                } else {
                    found(seeker.slot, hit)
                }
            })
        })
    }

    /// Gives the entries of `level` that meet `mark`. If that is the level's own entry at `own`, it
    /// gives only those in later cells, or later in the same cell.
    #[inline(always)]
    fn search(
        &self,
        level: &Level,
        mark: &Mark<N>,
        own: Option<usize>,
        mut found: impl FnMut(Slot) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let low = level.cells::<N>(|d| match own {
            Some(_) if d + 1 == N.min(AXES) => mark.min[d],
            _ => mark.min[d] - level.axes[d].extent,
        });
        let high = level.cells::<N>(|d| mark.max[d]);
        if own.is_none()
            && level.runs(|d| high[d].saturating_sub(low[d]) + 1) >= level.entries.len() as u64
        {
            let all = self.entries[level.entries.clone()].iter();
            return all
                .filter(|entry| entry.mark.meets(mark))
                .try_for_each(|entry| found(entry.slot));
        }
        let own_cell = own.map_or(0, |own| self.entries[own].cell);
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let row = level.number([0, y, z]);
                let (mut first, end) = (own_cell.max(row + low[0]), row + high[0]);
                while first <= end {
                    let last = level.shift.map_or(end, |_| end.min(first | (BLOCK - 1)));
                    let bucket = level.bucket(first, mark.key);
                    let start = match own {
                        Some(own) if first == own_cell => own + 1,
                        _ => self.starts[bucket] as usize,
                    };
                    let stop = self.starts[bucket + (last - first) as usize + 1] as usize;
                    for entry in &self.entries[start..stop] {
                        // Other cells share these buckets, and have their own turn.
                        let inside = entry.cell.wrapping_sub(first) <= last - first;
                        if inside & entry.mark.meets(mark) {
                            found(entry.slot)?;
                        }
                    }
                    first = last + 1;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

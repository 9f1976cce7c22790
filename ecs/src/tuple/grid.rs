//! Finds the boxes that overlap, in time that grows with their number and not with its square.
//!
//! Boxes of like size share a *level*: a uniform grid whose cells are as large as its largest box, with
//! each box in the cell of its lower corner. So a huge box has a level of its own and slows no other.
//! With no axes at all, what is left is a hash join on the keys.

use core::array;
use core::ops::{ControlFlow, Range};

use super::members::Slot;
use super::sieve::{Entry, Found, Sieve};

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

/// How a level's cells are cut along one axis.
#[derive(Clone, Copy)]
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
        let cell = if cell < last { cell } else { last };
        // SAFETY: it is a number from 0 to `LAST_CELL`.
        (unsafe { cell.to_int_unchecked::<i32>() }) as u64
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
        let buckets = (len + len / 4 + 2).next_power_of_two();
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
    fn cell_of<const N: usize>(&self, mark: &Mark<N>) -> u64 {
        self.number(self.cells::<N>(|d| mark.min[d]))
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
    /// For each slot of a build: its size class, then its bucket, and then its place in `entries`.
    places: Vec<u32>,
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

        assert!(
            u32::try_from(buckets).is_ok(),
            "a tuple has too many members"
        );

        // A counting sort. Each bucket is counted two places up, and filled through the one above it.
        self.starts.clear();
        self.starts.resize(buckets + 2, 0);
        let (starts, places) = (&mut self.starts[..], &mut self.places[..]);
        for (slot, place) in slots.iter().zip(&mut *places) {
            let level = &self.levels[usize::from(level_of[usize::from(*place as u8)])];
            let mark = &marks[slot.index()];
            *place = level.bucket(level.cell_of(mark), mark.key) as u32;
        }
        places.iter().for_each(|it| starts[*it as usize + 2] += 1);
        let mut sum = 0;
        for start in &mut *starts {
            sum += *start;
            *start = sum;
        }
        for place in &mut *places {
            let next = &mut starts[*place as usize + 1];
            (*place, *next) = (*next, *next + 1);
        }
        let entry = |slot: Slot| Entry {
            mark: marks[slot.index()],
            slot,
        };
        self.entries.resize(slots.len(), entry(slots[0]));
        let entries = &mut self.entries[..];
        for (slot, place) in slots.iter().zip(places) {
            entries[*place as usize] = entry(*slot);
        }
    }

    /// Makes a level for every two size classes, and gives the level of each class.
    fn measure_levels(&mut self, slots: &[Slot], marks: &[Mark<N>]) -> [u8; 256] {
        let (mut used, mut level_of) = ([false; 256], [0; 256]);
        self.places.clear();
        self.places.extend(slots.iter().map(|slot| {
            let class = marks[slot.index()].size_class();
            used[usize::from(class)] = true;
            u32::from(class)
        }));
        let mut top = usize::MAX;
        for class in (0..used.len()).rev().filter(|class| used[*class]) {
            if class + 1 != top {
                top = class;
                self.levels.push(Level::EMPTY);
            }
            level_of[class] = (self.levels.len() - 1) as u8;
        }
        let level_at = |place: &u32| usize::from(level_of[usize::from(*place as u8)]);
        let mut slots = slots;
        for run in self.places.chunk_by(|x, y| level_at(x) == level_at(y)) {
            let level = &mut self.levels[level_at(&run[0])];
            // Copies stay in registers.
            let (mut axes, (mut some, mut all)) = (level.axes, level.key_bits);
            for slot in slots.split_off(..run.len()).unwrap_or_default() {
                let mark = &marks[slot.index()];
                (0..N.min(AXES)).for_each(|d| axes[d].include(mark.min[d], mark.max[d]));
                (some, all) = (some | mark.key, all & mark.key);
            }
            (level.axes, level.key_bits) = (axes, (some, all));
            level.entries.end += run.len();
        }
        level_of
    }

    /// Gives each two of its own marks that meet, once, in either order.
    pub(super) fn join_self(&self, found: &mut Found<'_>) -> ControlFlow<()> {
        for (index, level) in self.levels.iter().enumerate() {
            let mut sieve = Sieve::new(&self.entries, &self.entries, found);
            for seeker in level.entries.clone() {
                self.search::<true>(level, seeker, &self.entries[seeker].mark, &mut sieve)?;
            }
            sieve.flush()?;
            for coarser in &self.levels[..index] {
                self.join_levels(level, self, coarser, found)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Gives each mark of its own with each of `other` that it meets, once.
    pub(super) fn join(&self, other: &Self, found: &mut Found<'_>) -> ControlFlow<()> {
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
        found: &mut Found<'_>,
    ) -> ControlFlow<()> {
        if ours.cost_for(theirs) < theirs.cost_for(ours) {
            return other.join_levels(theirs, self, ours, &mut |pairs| found(turned(pairs)));
        }
        let mut sieve = Sieve::new(&self.entries, &other.entries, found);
        for seeker in ours.entries.clone() {
            other.search::<false>(theirs, seeker, &self.entries[seeker].mark, &mut sieve)?;
        }
        sieve.flush()
    }

    /// Lists, once each, the entries of `level` that may meet `mark`. If the seeker is the level's
    /// `OWN` entry, it lists only those in later cells, or later in the same cell.
    #[inline(always)]
    fn search<const OWN: bool>(
        &self,
        level: &Level,
        seeker: usize,
        mark: &Mark<N>,
        sieve: &mut Sieve<'_, '_, N>,
    ) -> ControlFlow<()> {
        let mut low = level.cells::<N>(|d| mark.min[d] - level.axes[d].extent);
        let mut high = level.cells::<N>(|d| mark.max[d]);
        let mut own_cell = 0;
        if OWN {
            let (own, top) = (level.cells::<N>(|d| mark.min[d]), N.clamp(1, AXES) - 1);
            (own_cell, low[top]) = (level.number(own), own[top]);
            // Most reach the next row. If all look there, the loop below is predictable.
            high[top] = high[top].max((own[top] + 1).min(level.axes[top].last.into()));
        } else if level.runs(|d| high[d].saturating_sub(low[d]) + 1) >= level.entries.len() as u64 {
            return sieve.add(seeker, level.entries.clone());
        }
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let row = level.number([0, y, z]);
                let (mut first, end) = (own_cell.max(row + low[0]), row + high[0]);
                while first <= end {
                    let last = level.shift.map_or(end, |_| end.min(first | (BLOCK - 1)));
                    let bucket = level.bucket(first, mark.key);
                    let stop = self.starts[bucket + (last - first) as usize + 1] as usize;
                    let start = if OWN && first == own_cell {
                        seeker + 1
                    } else {
                        self.starts[bucket] as usize
                    };
                    if N == 0 || level.shift.is_none() {
                        sieve.add(seeker, start..stop)?;
                        break;
                    }
                    for target in start..stop {
                        // Other cells share these buckets, and have their own turn.
                        let cell = level.cell_of(&self.entries[target].mark);
                        let inside = cell.wrapping_sub(first) <= last - first;
                        sieve.add(seeker, target..target + usize::from(inside))?;
                    }
                    first = last + 1;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// Swaps the two members of each pair.
pub(super) fn turned(pairs: &mut [[Slot; 2]]) -> &mut [[Slot; 2]] {
    pairs.iter_mut().for_each(|pair| pair.reverse());
    pairs
}

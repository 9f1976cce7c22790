//! Finds the boxes that overlap, in time that grows with their number and not with its square.
//!
//! Boxes of like size share a *level*: a uniform grid whose cells are as large as its largest box, with
//! each box in the cell of its lower corner. So a huge box has a level of its own and slows no other.
//! With no axes at all, what is left is a hash join on the keys.

use core::ops::ControlFlow;

use super::level::{AXES, Axis, BLOCK, Level, Proxy};
use super::members::MemberId;
use super::overlap::{BATCH, Entry, Found, OverlapBatch};
use crate::parallel::prefetch::{AHEAD, prefetch_at};

/// Marks, sorted for searching. It keeps its memory from one build to the next.
#[derive(Clone, Default)]
pub(super) struct Grid<const N: usize> {
    levels: Vec<Level>,
    /// For the size classes of a build, as they were met: what a level of each alone would be.
    classes: Vec<Level>,
    /// By bucket.
    entries: Vec<Entry<N>>,
    /// Where each bucket starts in `entries`.
    starts: Vec<u32>,
    /// For each slot of a build: its size class, and later its bucket.
    places: Vec<u32>,
}

impl<const N: usize> Grid<N> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = MemberId> {
        self.entries.iter().map(|entry| entry.slot)
    }

    /// Replaces its contents with the marks of `slots`.
    pub(super) fn build(&mut self, slots: &[MemberId], marks: &[Proxy<N>]) {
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
        match &self.levels[..] {
            // A copy stays in registers.
            [only] => {
                let only = only.clone();
                place_all(slots, marks, places, starts, |_| &only);
            }
            all => place_all(slots, marks, places, starts, |class| {
                &all[usize::from(level_of[usize::from(class)])]
            }),
        }
        for bucket in &*places {
            starts[*bucket as usize + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut *starts {
            sum += *start;
            *start = sum;
        }
        let entry = |slot: MemberId, bucket| Entry {
            mark: marks[slot.index()],
            slot,
            bucket,
        };
        self.entries.resize(slots.len(), entry(slots[0], 0));
        let entries = &mut self.entries[..];
        for (index, (&slot, &bucket)) in slots.iter().zip(&*places).enumerate() {
            if let Some(coming) = places.get(index + AHEAD..=index + 2 * AHEAD) {
                prefetch_at(starts, coming[AHEAD] as usize + 1);
                prefetch_at(entries, starts[coming[0] as usize + 1] as usize);
            }
            let next = &mut starts[bucket as usize + 1];
            let position = *next;
            *next += 1;
            entries[position as usize] = entry(slot, bucket);
        }
    }

    /// Makes a level for every two size classes, and gives the level of each class.
    fn measure_levels(&mut self, slots: &[MemberId], marks: &[Proxy<N>]) -> [u8; 256] {
        self.places.resize(slots.len(), 0);
        if let Some(only) = Level::for_all(slots, marks) {
            self.levels.push(only);
            return [0; 256];
        }
        let mut met = [usize::MAX; 256];
        self.classes.clear();
        for (slot, place) in slots.iter().zip(&mut self.places) {
            let mark = &marks[slot.index()];
            let class = mark.size_class();
            let position = &mut met[usize::from(class)];
            if *position >= self.classes.len() {
                *position = self.classes.len();
                self.classes.push(Level::EMPTY);
            }
            self.classes[*position].include(mark);
            *place = class.into();
        }
        let (mut top, mut level_of) = (usize::MAX, [0; 256]);
        for class in (0..met.len()).rev() {
            let Some(alone) = self.classes.get(met[class]) else {
                continue;
            };
            match self.levels.last_mut() {
                Some(level) if class + 1 == top => level.absorb(alone),
                _ => {
                    top = class;
                    self.levels.push(alone.clone());
                }
            }
            level_of[class] = (self.levels.len() - 1) as u8;
        }
        level_of
    }

    /// Gives each two of its own marks that meet, once, in either order.
    pub(super) fn join_self(&self, found: &mut Found<'_>) -> ControlFlow<()> {
        for (index, level) in self.levels.iter().enumerate() {
            let mut sieve = OverlapBatch::new(&self.entries, &self.entries, found);
            if N == 0 || level.shift.is_none() {
                self.list_neighbours(level, &mut sieve)?;
            } else {
                for seeker in level.entries.clone() {
                    self.search::<true>(level, seeker, &self.entries[seeker].mark, &mut sieve)?;
                }
            }
            sieve.finish()?;
            for coarser in &self.levels[..index] {
                self.join_levels(level, self, coarser, found)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Lists each entry of a level with those after it in its own cell and in the cells around, where
    /// those are at fixed distances among the buckets. At an edge some are no neighbours, which only
    /// costs a test.
    fn list_neighbours(
        &self,
        level: &Level,
        sieve: &mut OverlapBatch<'_, '_, N>,
    ) -> ControlFlow<()> {
        let [row, rows, layers] = level.axes.map(|axis| axis.cells() as usize);
        let layer = row * rows;
        let end = match level.shift {
            None => level.first_bucket + layer * layers,
            Some(_) => self.starts.len() - 2,
        };
        // In a narrow grid the runs would overlap, so each starts where the last has ended.
        let own = N.min(1) + 1;
        let mut covered = own;
        let runs = [row, layer - row, layer, layer + row].map(|middle| {
            let start = covered.max(middle.saturating_sub(1));
            covered = start.max(middle + 2);
            start..covered
        });
        let runs = &runs[..[0, 0, 1, 4][N.min(AXES)]];
        let starts = &self.starts[..=end];
        // About as far as the last run reaches, and a batch more.
        let reach = runs.last().map_or(0, |run| run.end) as u64;
        let ahead = BATCH
            + (reach * level.entries.len() as u64 / (end - level.first_bucket) as u64) as usize;
        let start = |bucket: usize| starts[bucket.min(end)] as usize;
        for (seeker, entry) in level
            .entries
            .clone()
            .zip(&self.entries[level.entries.clone()])
        {
            let bucket = entry.bucket as usize;
            prefetch_at(&self.entries, seeker + ahead);
            sieve.add(seeker, seeker + 1..start(bucket + own))?;
            for run in runs {
                sieve.add(seeker, start(bucket + run.start)..start(bucket + run.end))?;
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
        let mut sieve = OverlapBatch::new(&self.entries, &other.entries, found);
        for seeker in ours.entries.clone() {
            other.search::<false>(theirs, seeker, &self.entries[seeker].mark, &mut sieve)?;
        }
        sieve.finish()
    }

    /// Lists, once each, the entries of `level` that may meet `mark`. If the seeker is the level's
    /// `OWN` entry, it lists only those in later cells, or later in the same cell.
    #[inline(always)]
    fn search<const OWN: bool>(
        &self,
        level: &Level,
        seeker: usize,
        mark: &Proxy<N>,
        sieve: &mut OverlapBatch<'_, '_, N>,
    ) -> ControlFlow<()> {
        let mut low = level.cells::<N>(|d| mark.min[d] - level.axes[d].extent);
        let high = level.cells::<N>(|d| mark.max[d]);
        let mut own_cell = 0;
        if OWN {
            let (own, top) = (level.cells::<N>(|d| mark.min[d]), N.clamp(1, AXES) - 1);
            (own_cell, low[top]) = (level.number(own), own[top]);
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

/// Replaces the size class in each of `places` with the bucket, whose count is soon needed.
#[inline(always)]
fn place_all<'a, const N: usize>(
    slots: &[MemberId],
    marks: &[Proxy<N>],
    places: &mut [u32],
    starts: &[u32],
    level_of: impl Fn(u8) -> &'a Level,
) {
    for (slot, place) in slots.iter().zip(places) {
        let (level, mark) = (level_of(*place as u8), &marks[slot.index()]);
        *place = level.bucket(level.cell_of(mark), mark.key) as u32;
        prefetch_at(starts, *place as usize + 2);
    }
}

/// Swaps the two members of each pair.
pub(super) fn turned(pairs: &mut [[MemberId; 2]]) -> &mut [[MemberId; 2]] {
    pairs.iter_mut().for_each(|pair| pair.reverse());
    pairs
}

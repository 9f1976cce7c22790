//! Finds the boxes that overlap, in time that grows with their number and not with its square.
//!
//! Boxes of like size share a *level*: a uniform grid whose cells are as large as its largest box, with
//! each box in the cell of its lower corner. So a huge box has a level of its own and slows no other.
//! With no axes at all, what is left is a hash join on the keys.

use core::ops::ControlFlow;

use super::crowd::Crowds;
use super::level::{AXES, Axis, BLOCK, Level};
use super::overlap::{BATCH, Found, OverlapBatch};
use super::proxy::{GridEntry, Proxy, ProxyId};
use crate::parallel::prefetch::{PREFETCH_DISTANCE, prefetch_at};

/// Proxies, sorted for searching. A grid keeps its memory from one build to the next.
#[derive(Clone, Default)]
pub(super) struct Grid<const N: usize> {
    levels: Vec<Level>,
    /// Scratch for a build: a level for each size class alone, in order of first appearance.
    classes: Vec<Level>,
    /// Sorted by bucket.
    entries: Vec<GridEntry<N>>,
    /// Where each bucket starts in `entries`.
    starts: Vec<u32>,
    crowds: Crowds<N>,
    /// Scratch for a build: each member's size class, and later its bucket.
    buckets_of: Vec<u32>,
}

impl<const N: usize> Grid<N> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = ProxyId> {
        self.entries.iter().map(|entry| entry.id)
    }

    /// Replaces the grid's contents with the proxies of `ids`.
    pub(super) fn build(&mut self, ids: &[ProxyId], proxies: &[Proxy<N>]) {
        self.levels.clear();
        if ids.is_empty() {
            return self.entries.clear();
        }
        let level_of = self.build_levels(ids, proxies);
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

        // A counting sort. Bucket `b` is counted in `starts[b + 2]` and filled through `starts[b + 1]`,
        // which leaves its start in `starts[b]`.
        self.starts.clear();
        self.starts.resize(buckets + 2, 0);
        let (starts, buckets_of) = (&mut self.starts[..], &mut self.buckets_of[..]);
        match &self.levels[..] {
            // A local copy of the level stays in registers.
            [only] => {
                let only = only.clone();
                assign_buckets(ids, proxies, buckets_of, starts, |_| &only);
            }
            all => assign_buckets(ids, proxies, buckets_of, starts, |class| {
                &all[usize::from(level_of[usize::from(class)])]
            }),
        }
        for bucket in &*buckets_of {
            starts[*bucket as usize + 2] += 1;
        }
        let (mut sum, mut fullest) = (0, 0);
        for start in &mut *starts {
            fullest = fullest.max(*start);
            sum += *start;
            *start = sum;
        }
        let entry = |id: ProxyId, bucket| GridEntry {
            proxy: proxies[id.index()],
            id,
            bucket,
        };
        self.entries.resize(ids.len(), entry(ids[0], 0));
        let entries = &mut self.entries[..];
        for (index, (&id, &bucket)) in ids.iter().zip(&*buckets_of).enumerate() {
            if let Some(coming) =
                buckets_of.get(index + PREFETCH_DISTANCE..=index + 2 * PREFETCH_DISTANCE)
            {
                prefetch_at(starts, coming[PREFETCH_DISTANCE] as usize + 1);
                prefetch_at(entries, starts[coming[0] as usize + 1] as usize);
            }
            let next = &mut starts[bucket as usize + 1];
            let position = *next;
            *next += 1;
            entries[position as usize] = entry(id, bucket);
        }
        self.crowds.rebuild(entries, fullest as usize);
    }

    fn targets(&self) -> (&[GridEntry<N>], &Crowds<N>) {
        (&self.entries, &self.crowds)
    }

    /// Makes a level for every two size classes, and gives the level of each class.
    fn build_levels(&mut self, ids: &[ProxyId], proxies: &[Proxy<N>]) -> [u8; 256] {
        self.buckets_of.resize(ids.len(), 0);
        if let Some(only) = Level::for_all(ids, proxies) {
            self.levels.push(only);
            return [0; 256];
        }
        let mut met = [usize::MAX; 256];
        self.classes.clear();
        for (id, class_or_bucket) in ids.iter().zip(&mut self.buckets_of) {
            let proxy = &proxies[id.index()];
            let class = proxy.size_class();
            let position = &mut met[usize::from(class)];
            if *position >= self.classes.len() {
                *position = self.classes.len();
                self.classes.push(Level::EMPTY);
            }
            self.classes[*position].include(proxy);
            *class_or_bucket = class.into();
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

    /// Reports each overlapping pair of this grid's proxies once, in either order.
    pub(super) fn join_self(&self, found: &mut Found<'_>) -> ControlFlow<()> {
        for (index, level) in self.levels.iter().enumerate() {
            let mut batch = OverlapBatch::new(&self.entries, self.targets(), found);
            if N == 0 || level.shift.is_none() {
                self.list_neighbours(level, &mut batch)?;
            } else {
                for probe in level.entries.clone() {
                    self.search::<true>(level, probe, &self.entries[probe].proxy, &mut batch)?;
                }
            }
            batch.finish()?;
            for coarser in &self.levels[..index] {
                self.join_levels(level, self, coarser, found)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Queues a test of each entry of `level` against the later entries in its own and neighbouring
    /// cells. Those cells must be at fixed distances among the buckets. At an edge of the grid some are
    /// not true neighbours, which only costs a test.
    fn list_neighbours(
        &self,
        level: &Level,
        batch: &mut OverlapBatch<'_, '_, N>,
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
        let locate = runs.last().map_or(0, |run| run.end) as u64;
        let lookahead = BATCH
            + (locate * level.entries.len() as u64 / (end - level.first_bucket) as u64) as usize;
        let start = |bucket: usize| starts[bucket.min(end)] as usize;
        for (probe, entry) in level
            .entries
            .clone()
            .zip(&self.entries[level.entries.clone()])
        {
            let bucket = entry.bucket as usize;
            prefetch_at(&self.entries, probe + lookahead);
            batch.add(probe, probe + 1..start(bucket + own))?;
            for run in runs {
                batch.add(probe, start(bucket + run.start)..start(bucket + run.end))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Reports, once each, the overlapping pairs of a proxy in this grid and one in `other`.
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
            return other.join_levels(theirs, self, ours, &mut |pairs| found(swap_sides(pairs)));
        }
        let mut batch = OverlapBatch::new(&self.entries, other.targets(), found);
        for probe in ours.entries.clone() {
            other.search::<false>(theirs, probe, &self.entries[probe].proxy, &mut batch)?;
        }
        batch.finish()
    }

    /// Queues one test for each entry of `level` that may overlap `proxy`. `OWN` says that `probe` is
    /// itself in `level`: then only entries in later cells, or later in the same cell, are tested.
    #[inline(always)]
    fn search<const OWN: bool>(
        &self,
        level: &Level,
        probe: usize,
        proxy: &Proxy<N>,
        batch: &mut OverlapBatch<'_, '_, N>,
    ) -> ControlFlow<()> {
        let mut low = level.cells::<N>(|d| proxy.min[d] - level.axes[d].extent);
        let high = level.cells::<N>(|d| proxy.max[d]);
        let mut own_cell = 0;
        if OWN {
            let (own, top) = (level.cells::<N>(|d| proxy.min[d]), N.clamp(1, AXES) - 1);
            (own_cell, low[top]) = (level.number(own), own[top]);
        } else if level.runs(|d| high[d].saturating_sub(low[d]) + 1) >= level.entries.len() as u64 {
            return batch.add(probe, level.entries.clone());
        }
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let row = level.number([0, y, z]);
                let (mut first, end) = (own_cell.max(row + low[0]), row + high[0]);
                while first <= end {
                    let last = level.shift.map_or(end, |_| end.min(first | (BLOCK - 1)));
                    let bucket = level.bucket(first, proxy.key);
                    let stop = self.starts[bucket + (last - first) as usize + 1] as usize;
                    let start = if OWN && first == own_cell {
                        probe + 1
                    } else {
                        self.starts[bucket] as usize
                    };
                    if N == 0 || level.shift.is_none() {
                        batch.add(probe, start..stop)?;
                        break;
                    }
                    // Other cells hash to these buckets too, and are searched separately.
                    batch.add_if(probe, start..stop, |target| {
                        let cell = level.cell_of(&self.entries[target].proxy);
                        cell.wrapping_sub(first) <= last - first
                    })?;
                    first = last + 1;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// Replaces each size class in `buckets_of` with the member's bucket, and prefetches that bucket's
/// count.
#[inline(always)]
fn assign_buckets<'a, const N: usize>(
    ids: &[ProxyId],
    proxies: &[Proxy<N>],
    buckets_of: &mut [u32],
    starts: &[u32],
    level_of: impl Fn(u8) -> &'a Level,
) {
    for (id, class_or_bucket) in ids.iter().zip(buckets_of) {
        let (level, proxy) = (level_of(*class_or_bucket as u8), &proxies[id.index()]);
        *class_or_bucket = level.bucket(level.cell_of(proxy), proxy.key) as u32;
        prefetch_at(starts, *class_or_bucket as usize + 2);
    }
}

/// Swaps the two members of each pair.
pub(crate) fn swap_sides(pairs: &mut [[ProxyId; 2]]) -> &mut [[ProxyId; 2]] {
    pairs.iter_mut().for_each(|pair| pair.reverse());
    pairs
}

//! When each row last changed.

pub(crate) mod changed_rows;
pub(super) mod saved;

use core::ops::Range;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A moment on a world's clock. At a billion ticks a second it would last 584 years.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tick(u64);

impl Tick {
    /// Earlier than every stamp.
    pub(crate) const NEVER: Self = Self(0);
    /// The earliest stamp.
    pub(crate) const FIRST: Self = Self(1);

    pub(super) const fn new(ticks: u64) -> Self {
        Self(ticks)
    }

    pub(super) const fn get(self) -> u64 {
        self.0
    }

    #[inline]
    pub(crate) const fn plus(self, ticks: usize) -> Self {
        Self(self.0 + ticks as u64)
    }
}

/// Whether steps with different ticks may be stamping one column at once.
///
/// That takes fused jobs on several threads, or two jobs that a sparse component keeps apart. It is
/// worth knowing, since an atomic maximum makes each write wait for the cache misses before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writers {
    OneTick,
    ManyTicks,
}

/// Threads on different rows may stamp one bound at once, so cells are atomic. The plan orders every
/// reader after the writers that it must see, so they can be relaxed.
#[derive(Default)]
pub(crate) struct Cell(AtomicU64);

impl Cell {
    #[inline]
    pub(crate) fn get(&self) -> Tick {
        Tick(self.0.load(Relaxed))
    }

    #[inline]
    pub(crate) fn put(&self, tick: Tick) {
        self.0.store(tick.0, Relaxed);
    }

    #[inline]
    fn raise(&self, tick: Tick, writers: Writers) {
        if self.get() < tick {
            match writers {
                Writers::OneTick => self.put(tick),
                Writers::ManyTicks => _ = self.0.fetch_max(tick.0, Relaxed),
            }
        }
    }
}

impl Clone for Cell {
    fn clone(&self) -> Self {
        Self(self.get().0.into())
    }
}

/// The rows under one bound of the lower level: a cache line of ticks.
const CHUNK: usize = 8;
/// The rows under one bound of the upper level.
const GROUP: usize = 16 * CHUNK;

/// A tick for each row, with upper bounds for chunks of rows, for groups of chunks and for all, so
/// that a search skips what did not change.
#[derive(Clone, Default)]
pub struct ChangeTicks {
    rows: Vec<Cell>,
    chunks: Vec<Cell>,
    groups: Vec<Cell>,
    latest: Cell,
}

/// The stretches of `rows` that are under a bound after `since`, where each bound covers `SIZE` rows.
#[inline(always)]
fn stretches_after<const SIZE: usize>(
    bounds: &[Cell],
    rows: Range<usize>,
    since: Tick,
) -> impl Iterator<Item = Range<usize>> {
    let first = rows.start / SIZE;
    let bounds = (first..).zip(&bounds[first..rows.end.div_ceil(SIZE)]);
    bounds
        .filter(move |(_, bound)| bound.get() > since)
        .map(move |(index, _)| rows.start.max(index * SIZE)..rows.end.min((index + 1) * SIZE))
}

impl ChangeTicks {
    pub(crate) fn filled(len: usize, tick: Tick) -> Box<Self> {
        let mut stamps = Box::<Self>::default();
        (0..len).for_each(|_| stamps.push(tick));
        stamps
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Tick {
        self.rows[row].get()
    }

    /// No row's tick is later than this.
    #[inline]
    pub(crate) fn latest(&self) -> Tick {
        self.latest.get()
    }

    #[inline]
    pub(crate) fn set(&self, row: usize, tick: Tick, writers: Writers) {
        self.rows[row].put(tick);
        self.raise_bounds(row, tick, writers);
    }

    #[inline]
    fn raise_bounds(&self, row: usize, tick: Tick, writers: Writers) {
        self.chunks[row / CHUNK].raise(tick, writers);
        self.groups[row / GROUP].raise(tick, writers);
        self.latest.raise(tick, writers);
    }

    /// Makes searches from before `tick` look at `row`, whatever its own tick.
    pub(super) fn expose(&mut self, row: usize, tick: Tick) {
        self.raise_bounds(row, tick, Writers::OneTick);
    }

    /// `tick` is the latest of these rows, but another thread may be ahead in the rows beside them.
    pub(crate) fn set_all(&self, rows: Range<usize>, tick: Tick) {
        if rows.is_empty() {
            return;
        }
        self.rows[rows.clone()].iter().for_each(|row| row.put(tick));
        for (bounds, size) in [(&self.chunks, CHUNK), (&self.groups, GROUP)] {
            let inside = bounds
                .get(rows.start.div_ceil(size)..rows.end / size)
                .unwrap_or_default();
            inside.iter().for_each(|bound| bound.put(tick));
        }
        self.raise_bounds(rows.start, tick, Writers::ManyTicks);
        self.raise_bounds(rows.end - 1, tick, Writers::ManyTicks);
    }

    /// Those of `rows` whose chunk may hold a tick after `since`.
    #[inline(always)]
    fn candidates(&self, rows: Range<usize>, since: Tick) -> impl Iterator<Item = usize> {
        stretches_after::<GROUP>(&self.groups, rows, since)
            .flat_map(move |group| stretches_after::<CHUNK>(&self.chunks, group, since))
            .flatten()
    }

    /// The first of `rows` whose chunk may hold a tick after `since`, or else `rows.end`.
    pub(crate) fn next_candidate(&self, rows: Range<usize>, since: Tick) -> usize {
        if rows.is_empty() || self.latest() <= since {
            return rows.end;
        }
        let mut candidates = self.candidates(rows.clone(), since);
        candidates.next().unwrap_or(rows.end)
    }

    /// The first of `rows` whose tick is after `since`, or else `rows.end`.
    #[inline]
    pub(crate) fn next_after(&self, rows: Range<usize>, since: Tick) -> usize {
        if rows.is_empty() || self.latest() <= since {
            rows.end
        } else if self.get(rows.start) > since {
            rows.start
        } else {
            self.search_after(rows, since)
        }
    }

    fn search_after(&self, rows: Range<usize>, since: Tick) -> usize {
        self.candidates(rows.clone(), since)
            .find(|row| self.get(*row) > since)
            .unwrap_or(rows.end)
    }

    pub(super) fn push(&mut self, tick: Tick) {
        let row = self.rows.len();
        self.rows.push(Cell::default());
        for (bounds, size) in [(&mut self.chunks, CHUNK), (&mut self.groups, GROUP)] {
            if row / size == bounds.len() {
                bounds.push(Cell::default());
            }
        }
        self.set(row, tick, Writers::OneTick);
    }

    pub(super) fn swap_remove(&mut self, row: usize) {
        self.rows.swap_remove(row);
        if row < self.rows.len() {
            // The row that moved here may have been exposed, so it brings its chunk's bound along.
            self.expose(row, self.chunks[self.rows.len() / CHUNK].get());
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let len = self.rows.len();
        for (cells, size) in [
            (&mut self.rows, 1),
            (&mut self.chunks, CHUNK),
            (&mut self.groups, GROUP),
        ] {
            cells.truncate(len.div_ceil(size));
            cells.shrink_to_fit();
        }
    }

    /// Adds a row that keeps the tick and the exposure of `row` in `source`.
    pub(super) fn push_from(&mut self, source: &Self, row: usize) {
        self.push(source.get(row));
        self.expose(self.rows.len() - 1, source.chunks[row / CHUNK].get());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::changed_rows::ChangedRows;
    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) })]

        #[test]
        fn a_search_finds_what_a_plain_scan_does(
            writes in prop::collection::vec((0..7000usize, 0..40usize, any::<bool>()), 0..60),
            (start, end, since) in (0..6900usize, 0..6900usize, 0..12usize),
        ) {
            let mut stamps = ChangeTicks::filled(7000, Tick::NEVER);
            for (time, (row, run, removed)) in writes.into_iter().enumerate() {
                let (len, tick) = (stamps.rows.len(), Tick::NEVER.plus(time + 1));
                stamps.set(row % len, tick, Writers::ManyTicks);
                stamps.set_all(row / 2..len.min(row / 2 + run), tick);
                if removed {
                    stamps.swap_remove(run);
                }
            }
            let since = Tick::NEVER.plus(since);
            let expected = (start..end).find(|row| stamps.get(*row) > since).unwrap_or(end);
            prop_assert_eq!(stamps.next_after(start..end, since), expected);
            let all: Vec<_> = (start..end).filter(|row| stamps.get(*row) > since).collect();
            prop_assert_eq!(ChangedRows::new(&stamps, start..end, since).collect::<Vec<_>>(), all);
            prop_assert!(stamps.next_candidate(start..end, since) <= expected);
        }
    }
}

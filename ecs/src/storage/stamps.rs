//! When each row last changed.

use core::ops::Range;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A moment on a world's clock. At a billion ticks a second it would last 584 years.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tick(u64);

impl Tick {
    /// Earlier than every stamp.
    pub(crate) const NEVER: Self = Self(0);

    #[inline]
    pub(crate) const fn plus(self, ticks: usize) -> Self {
        Self(self.0 + ticks as u64)
    }
}

/// Jobs on different rows may stamp one chunk at once, so cells are atomic. The plan orders every
/// reader after the writers that it must see, so they can be relaxed.
#[derive(Default)]
struct Cell(AtomicU64);

impl Cell {
    #[inline]
    fn get(&self) -> Tick {
        Tick(self.0.load(Relaxed))
    }

    #[inline]
    fn raise(&self, tick: Tick) {
        if self.get() < tick {
            self.0.fetch_max(tick.0, Relaxed);
        }
    }
}

impl Clone for Cell {
    fn clone(&self) -> Self {
        Self(self.get().0.into())
    }
}

const CHUNK: usize = 32;

/// A tick for each row, with upper bounds for each chunk of rows and for all, so that a search skips
/// what did not change.
#[derive(Clone, Default)]
pub struct Stamps {
    rows: Vec<Cell>,
    chunks: Vec<Cell>,
    latest: Cell,
}

impl Stamps {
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
    pub(crate) fn set(&self, row: usize, tick: Tick) {
        self.rows[row].0.store(tick.0, Relaxed);
        self.expose(row, tick);
    }

    /// Makes searches from before `tick` look at `row`, whatever its own tick.
    #[inline]
    pub(crate) fn expose(&self, row: usize, tick: Tick) {
        self.chunks[row / CHUNK].raise(tick);
        self.latest.raise(tick);
    }

    pub(crate) fn set_all(&self, rows: Range<usize>, tick: Tick) {
        if rows.is_empty() {
            return;
        }
        for chunk in &self.chunks[rows.start / CHUNK..rows.end.div_ceil(CHUNK)] {
            chunk.raise(tick);
        }
        for row in &self.rows[rows] {
            row.0.store(tick.0, Relaxed);
        }
        self.latest.raise(tick);
    }

    /// The first of `rows` whose chunk may hold a tick after `since`, or else `rows.end`.
    #[inline]
    pub(crate) fn next_candidate(&self, rows: Range<usize>, since: Tick) -> usize {
        if rows.is_empty() || self.latest() <= since {
            return rows.end;
        }
        let first = rows.start / CHUNK;
        let chunks = &self.chunks[first..rows.end.div_ceil(CHUNK)];
        let found = chunks.iter().position(|chunk| chunk.get() > since);
        found.map_or(rows.end, |offset| rows.start.max((first + offset) * CHUNK))
    }

    /// The first of `rows` whose tick is after `since`, or else `rows.end`.
    #[inline]
    pub(crate) fn next_after(&self, mut rows: Range<usize>, since: Tick) -> usize {
        loop {
            let start = self.next_candidate(rows.clone(), since);
            if start == rows.end {
                return start;
            }
            rows.start = rows.end.min((start / CHUNK + 1) * CHUNK);
            if let Some(offset) = self.rows[start..rows.start]
                .iter()
                .position(|row| row.get() > since)
            {
                return start + offset;
            }
        }
    }

    pub(super) fn push(&mut self, tick: Tick) {
        let row = self.rows.len();
        self.rows.push(Cell::default());
        if row / CHUNK == self.chunks.len() {
            self.chunks.push(Cell::default());
        }
        self.set(row, tick);
    }

    pub(super) fn swap_remove(&mut self, row: usize) {
        self.rows.swap_remove(row);
        if row < self.rows.len() {
            // The row that moved here may have been exposed, so it brings its chunk's bound along.
            self.expose(row, self.chunks[self.rows.len() / CHUNK].get());
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.rows.shrink_to_fit();
        self.chunks.truncate(self.rows.len().div_ceil(CHUNK));
        self.chunks.shrink_to_fit();
    }

    /// Adds a row that keeps the tick and the exposure of `row` in `source`.
    pub(super) fn push_from(&mut self, source: &Self, row: usize) {
        self.push(source.get(row));
        self.expose(self.rows.len() - 1, source.chunks[row / CHUNK].get());
    }
}

//! Cutting rows into batches, and sharing those out among threads.

use core::cell::Cell;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::gate::{Gate, OpenGate, Role, lock};
use super::threads::Threads;

thread_local!(static WENT_UP: Cell<bool> = const { Cell::new(false) });

/// How many batches of one thread's share are taken. It has its cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
struct Taken(AtomicUsize);

/// Calls `work` once with each number below `count`, on the threads that are available.
///
/// Each thread starts on a range of its own, and then takes from the others'. Calls go up and down in
/// turn, so that a pass over rows first meets those that the last pass left in the caches.
pub(crate) fn share(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let threads = Threads::available().min(count);
    if threads < 2 {
        return (0..count).for_each(work);
    }
    let goes_up = !WENT_UP.replace(!WENT_UP.get());
    let taken: Vec<_> = (0..threads).map(|_| Taken::default()).collect();
    let arrivals = AtomicUsize::new(1);
    let take_batches = |gate: &Arc<Gate>, role| {
        let own = match role {
            Role::Caller => 0,
            Role::Helper | Role::Visitor => arrivals.fetch_add(1, Relaxed) % threads,
        };
        for range in (own..threads).chain(0..own) {
            let [start, end] = [range, range + 1].map(|it| count * it / threads);
            while !gate.is_over()
                && let next = taken[range].0.fetch_add(1, Relaxed)
                && next < end - start
            {
                work(if goes_up {
                    start + next
                } else {
                    end - 1 - next
                });
            }
        }
    };
    // SAFETY: the gate is closed below, or dropped by a panic, before `take_batches` goes.
    let open = unsafe { OpenGate::new(&take_batches) };
    (1..threads).for_each(|_| _ = open.gate().invite());
    take_batches(open.gate(), Role::Caller);
    open.close();
}

/// Like [`share`], for work that owns or borrows its part mutably.
pub(crate) fn share_mut<T: Send>(parts: impl ExactSizeIterator<Item = T>, work: impl Fn(T) + Sync) {
    if parts.len() < 2 || Threads::available() < 2 {
        return parts.for_each(work);
    }
    let parts: Vec<_> = parts.map(|part| Mutex::new(Some(part))).collect();
    share(parts.len(), &|index| {
        let part = lock(&parts[index]).take();
        part.map(&work);
    });
}

/// The rows of a list of tables, cut into batches of nearly equal size, in row order.
///
/// The cuts depend on the numbers of rows alone, and not on the number of threads.
#[derive(Default)]
pub(crate) struct Batches {
    /// For each table, the number of rows in it and all before it.
    ends: Vec<usize>,
    rows: usize,
    count: usize,
}

impl Batches {
    /// Up to this many rows get a batch each, since they may be costly.
    pub(crate) const FEWEST: usize = 32;
    /// Enough for each thread of a large machine to take several.
    const MOST: usize = 256;
    /// Between those two, a batch has about this many rows.
    const ROWS: usize = 4096;

    pub(crate) fn new(lens: impl Iterator<Item = usize>) -> Self {
        let mut batches = Self::default();
        batches.cut(lens);
        batches
    }

    /// Makes these the batches of other tables. It keeps its memory.
    pub(crate) fn cut(&mut self, lens: impl Iterator<Item = usize>) {
        self.rows = 0;
        self.ends.clear();
        self.ends.extend(lens.map(|len| {
            self.rows += len;
            self.rows
        }));
        let count = (self.rows / Self::ROWS).clamp(Self::FEWEST, Self::MOST);
        self.count = count.min(self.rows);
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The parts of one batch: a position in the list of tables, and rows of that table.
    pub(crate) fn parts(&self, batch: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (start, end) = (self.boundary(batch), self.boundary(batch + 1));
        let first = self.ends.partition_point(|rows| *rows <= start);
        let last = self.ends.partition_point(|rows| *rows < end);
        (first..=last).map(move |table| {
            let before = table.checked_sub(1).map_or(0, |it| self.ends[it]);
            (
                table,
                start.saturating_sub(before)..end.min(self.ends[table]) - before,
            )
        })
    }

    /// Where a batch starts. Large ones start on a whole number of vectors and cache lines.
    fn boundary(&self, batch: usize) -> usize {
        const GRAIN: usize = 64;
        let exact = (self.rows as u64 * batch as u64 / self.count as u64) as usize;
        if batch < self.count && self.rows >= self.count * GRAIN {
            exact / GRAIN * GRAIN
        } else {
            exact
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_cover_each_row_once_and_in_order() {
        for lens in [
            &[][..],
            &[0, 1, 0],
            &[3, 0, 0, 40],
            &[5000, 1, 0, 70_000, 63],
            &[1; 999],
        ] {
            let batches = Batches::new(lens.iter().copied());
            let parts = (0..batches.count()).flat_map(|batch| batches.parts(batch));
            let rows = parts.flat_map(|(table, rows)| rows.map(move |row| (table, row)));
            let tables = lens.iter().enumerate();
            assert!(
                rows.eq(tables.flat_map(|(table, len)| (0..*len).map(move |row| (table, row))))
            );
        }
    }
}

//! Sharing rows out among the threads of the current rayon pool.

use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::storage::{Direction, Storage, TableId};

/// Whether work may leave the calling thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    /// It may not.
    One,
    /// It may use the current rayon pool.
    Pool,
}

impl Threads {
    pub(crate) fn count(self) -> usize {
        match self {
            Self::One => 1,
            Self::Pool => rayon_core::current_num_threads(),
        }
    }

    /// Calls `work` once with each number below `count`. The calling thread takes part, so it loses
    /// no time while the others wake.
    pub(crate) fn share(self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        /// A thread outside the pool would sleep on the others, and waking costs more than they need.
        const SPINS: usize = 4000;

        let helpers = self.count().min(count).saturating_sub(1);
        if helpers == 0 {
            return (0..count).for_each(work);
        }
        let (next, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let take_turns = || {
            while let index = next.fetch_add(1, Relaxed)
                && index < count
            {
                work(index);
            }
        };
        rayon_core::in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    take_turns();
                    finished.fetch_add(1, Relaxed);
                });
            }
            take_turns();
            if rayon_core::current_thread_index().is_none() {
                (0..SPINS)
                    .take_while(|_| finished.load(Relaxed) < helpers)
                    .for_each(|spin| match spin % 64 {
                        // The system may have woken a helper on this very core.
                        63 => std::thread::yield_now(),
                        _ => core::hint::spin_loop(),
                    });
            }
        });
    }

    /// The same, for pieces of a pass over entities, which are numbered roughly in row order.
    ///
    /// Each thread starts on a stretch of its own, the same in every pass, and passes go up and down in
    /// turn. So a pass first meets the rows that the last one left in that core's caches.
    pub(crate) fn share_pass(self, storage: &Storage, count: usize, work: &(dyn Fn(usize) + Sync)) {
        /// How many pieces of one stretch are taken. It has its cache lines to itself.
        #[derive(Default)]
        #[repr(align(128))]
        struct Taken(AtomicUsize);

        let stretches = self.count().min(count);
        if stretches < 2 {
            return (0..count).for_each(work);
        }
        let direction = storage.next_direction();
        let taken: Vec<_> = (0..stretches).map(|_| Taken::default()).collect();
        self.share(stretches, &|own| {
            for stretch in (own..stretches).chain(0..own) {
                let [start, end] = [stretch, stretch + 1].map(|it| count * it / stretches);
                while let next = taken[stretch].0.fetch_add(1, Relaxed)
                    && next < end - start
                {
                    work(match direction {
                        Direction::Up => start + next,
                        Direction::Down => end - 1 - next,
                    });
                }
            }
        });
    }
}

/// The rows of a list of tables, cut into pieces of nearly equal size, in row order.
#[derive(Clone, Copy)]
pub(crate) struct Pieces<'a> {
    storage: &'a Storage,
    tables: &'a [TableId],
    rows: usize,
    count: usize,
    threads: Threads,
}

impl<'a> Pieces<'a> {
    /// Several for each thread, so that one that starts late or meets costly rows holds nobody up.
    const PER_THREAD: usize = 16;

    pub(crate) fn new(storage: &'a Storage, tables: &'a [TableId], threads: Threads) -> Self {
        let rows = tables.iter().map(|id| storage.table(*id).len()).sum();
        let most = match threads.count() {
            1 => 1,
            threads => threads * Self::PER_THREAD,
        };
        Self {
            storage,
            tables,
            rows,
            count: most.min(rows),
            threads,
        }
    }

    /// Calls `work` once with the number of each piece.
    pub(crate) fn share(self, work: &(dyn Fn(usize) + Sync)) {
        self.threads.share_pass(self.storage, self.count, work);
    }

    /// Gives each part of one piece: a position in the list of tables, and rows of that table.
    pub(crate) fn spans(self, piece: usize, mut visit: impl FnMut(usize, Range<usize>)) {
        let (start, end) = (self.boundary(piece), self.boundary(piece + 1));
        let mut passed = 0;
        for (position, id) in self.tables.iter().enumerate() {
            let len = self.storage.table(*id).len();
            let rows = start.saturating_sub(passed)..(end - passed).min(len);
            if !rows.is_empty() {
                visit(position, rows);
            }
            passed += len;
            if passed >= end {
                break;
            }
        }
    }

    /// Where a piece starts. Large ones start on a whole number of vectors and cache lines.
    fn boundary(self, piece: usize) -> usize {
        const GRAIN: usize = 64;
        let exact = (self.rows as u64 * piece as u64 / self.count as u64) as usize;
        if piece < self.count && self.rows >= self.count * GRAIN {
            exact / GRAIN * GRAIN
        } else {
            exact
        }
    }
}

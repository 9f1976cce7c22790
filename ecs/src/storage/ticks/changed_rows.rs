//! Listing all the rows that changed, faster than by one search after another.

use core::mem::MaybeUninit;
use core::ops::Range;

use super::{CHUNK, Cell, ChangeTicks, GROUP, Tick, Writers};

/// The groups that are looked into at a time.
const BATCH: usize = 32;

/// Reads both ends of a run of `len` cells from each of `starts`. The loop is so short that the
/// processor has all their cache misses under way at once.
fn warm(cells: &[Cell], starts: impl Iterator<Item = usize>, len: usize) {
    let at = |index: usize| cells.get(index).map_or(0, |cell| cell.get().0);
    core::hint::black_box(starts.fold(0, |all, start| all | at(start) | at(start + len - 1)));
}

/// The rows whose tick is after some moment, in order.
///
/// Each is likely a cache miss. So it looks at several groups at a time, one level after the other,
/// which lets those misses overlap.
pub(crate) struct ChangedRows<'s> {
    stamps: &'s ChangeTicks,
    since: Tick,
    /// The rows that are yet to be searched.
    rows: Range<usize>,
    /// The first row of each chunk in this batch, and a bit for each of its rows that is still to come.
    found: [MaybeUninit<(u32, u8)>; BATCH * GROUP / CHUNK],
    /// Invariant: these positions of `found` are written.
    waiting: Range<usize>,
    current: (u32, u8),
}

impl<'s> ChangedRows<'s> {
    #[inline(always)]
    pub(crate) fn new(stamps: &'s ChangeTicks, rows: Range<usize>, since: Tick) -> Self {
        let rows = if stamps.latest() > since { rows } else { 0..0 };
        Self {
            stamps,
            since,
            rows,
            found: [MaybeUninit::uninit(); _],
            waiting: 0..0,
            current: (0, 0),
        }
    }

    fn find_more(&mut self) {
        let (stamps, since) = (self.stamps, self.since);
        let (mut groups, mut count, mut next) = ([0; BATCH], 0, self.rows.start / GROUP);
        for bound in &stamps.groups[next..self.rows.end.div_ceil(GROUP)] {
            groups[count] = next * GROUP;
            count += usize::from(bound.get() > since);
            next += 1;
            if count == BATCH {
                break;
            }
        }
        let (groups, span) = (
            &groups[..count],
            self.rows.start..self.rows.end.min(next * GROUP),
        );
        self.rows.start = span.end;
        let within = |first: usize, size: usize| first.max(span.start)..span.end.min(first + size);
        let later = |cells: &[Cell]| {
            cells
                .iter()
                .rev()
                .fold(0, |bits, cell| bits << 1 | u32::from(cell.get() > since))
        };

        warm(
            &stamps.chunks,
            groups.iter().map(|first| first / CHUNK),
            GROUP / CHUNK,
        );
        let mut len = 0;
        for rows in groups.iter().map(|first| within(*first, GROUP)) {
            let mut bits = later(&stamps.chunks[rows.start / CHUNK..rows.end.div_ceil(CHUNK)]);
            while bits != 0 {
                let chunk = rows.start / CHUNK + bits.trailing_zeros() as usize;
                self.found[len].write(((chunk * CHUNK) as u32, 0));
                (len, bits) = (len + 1, bits & (bits - 1));
            }
        }
        // SAFETY: these were just written.
        let found = unsafe { self.found[..len].assume_init_mut() };
        warm(
            &stamps.rows,
            found.iter().map(|(first, _)| *first as usize),
            CHUNK,
        );
        for entry in found {
            let rows = within(entry.0 as usize, CHUNK);
            *entry = (rows.start as u32, later(&stamps.rows[rows]) as u8);
        }
        self.waiting = 0..len;
    }
}

impl Iterator for ChangedRows<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.current.1 == 0 {
            match self.waiting.next() {
                // SAFETY: the positions in `waiting` are written.
                Some(next) => self.current = unsafe { self.found[next].assume_init() },
                None if self.rows.is_empty() => return None,
                None => self.find_more(),
            }
        }
        let (first, bits) = self.current;
        self.current.1 = bits & (bits - 1);
        Some((first + bits.trailing_zeros()) as usize)
    }
}

impl ChangeTicks {
    /// Gives the stamp `tick` to each row whose stamp is `from` or later.
    pub(in crate::storage) fn renew(&self, from: Tick, tick: Tick) {
        for row in ChangedRows::new(self, 0..self.rows.len(), Tick(from.0 - 1)) {
            self.set(row, tick, Writers::OneTick);
        }
    }
}

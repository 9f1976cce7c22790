//! One reader's place in a log of events.

use core::ops::Range;
use core::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::meta::key::Type;

/// A position that no event has.
pub(super) const NEVER: u64 = u64::MAX;

/// What `next` is between [`Cursor::start_over`] and the restore of its log.
const UNPLACED: u64 = NEVER - 1;

/// A reader awaits the events from `next` on, except those in its gaps.
///
/// The reader and the log share it. The plan never lets them use it at once.
pub struct Cursor {
    /// The system that reads, or `None` for the host.
    pub(super) reader: Option<&'static Type>,
    /// It keeps a place for a system that a load has brought, and that the program may no longer have.
    pub(super) is_unclaimed: bool,
    /// The log's end, which a cursor can see without the world.
    pub(super) end: Arc<AtomicU64>,
    pub(super) next: AtomicU64,
    /// The log's end after the last update in which the reader was on. Nothing before it is missed.
    kept: AtomicU64,
    /// What the reader missed while earlier events were waiting, in order.
    gaps: Mutex<VecDeque<Range<u64>>>,
    /// Spares most readers the lock.
    has_gaps: AtomicBool,
    /// Where a backlog that was reported has left `next`, or [`NEVER`].
    pub(super) overflowed_at: AtomicU64,
}

/// The state of a [`Cursor`], for a snapshot or a save.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedCursor {
    next: u64,
    kept: u64,
    gaps: VecDeque<Range<u64>>,
    overflowed_at: u64,
}

impl SavedCursor {
    /// Whether it can be a place in a log with this `end`.
    pub(super) fn fits(&self, end: u64) -> bool {
        let bounds = self.gaps.iter().flat_map(|gap| [gap.start, gap.end]);
        bounds.clone().is_sorted()
            && (bounds.chain([self.next])).all(|it| it <= end || it == NEVER)
            && self.gaps.iter().all(|gap| gap.start <= end)
            && self.kept <= end
    }
}

impl Cursor {
    pub(super) fn new(reader: Option<&'static Type>, end: Arc<AtomicU64>, next: u64) -> Self {
        Self {
            reader,
            is_unclaimed: false,
            end,
            next: next.into(),
            kept: next.into(),
            gaps: Mutex::default(),
            has_gaps: false.into(),
            overflowed_at: NEVER.into(),
        }
    }

    fn gaps(&self) -> MutexGuard<'_, VecDeque<Range<u64>>> {
        self.gaps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(super) fn has_gaps(&self) -> bool {
        self.has_gaps.load(Relaxed)
    }

    /// Counts everything that was sent so far as read.
    pub(crate) fn clear(&self) {
        self.pass(self.end.load(Relaxed));
    }

    /// Counts everything before the position `end` as read.
    pub(crate) fn pass(&self, end: u64) {
        self.next.fetch_max(end, Relaxed);
    }

    /// Ends an update in which the reader was on: what was sent so far will wait for it.
    #[inline]
    pub(crate) fn keep(&self) {
        self.kept.store(self.end.load(Relaxed), Relaxed);
    }

    /// Misses what was sent since the last [`keep`](Self::keep).
    pub(crate) fn pass_over(&self) {
        self.miss_until(self.end.load(Relaxed));
    }

    /// Misses what was sent since the last [`keep`](Self::keep), and all until [`resume`](Self::resume).
    pub(crate) fn pause(&self) {
        self.miss_until(NEVER);
    }

    /// Awaits nothing any more.
    pub(crate) fn close(&self) {
        self.next.store(NEVER, Relaxed);
    }

    pub(crate) fn resume(&self) {
        let end = self.end.load(Relaxed);
        _ = self.next.compare_exchange(NEVER, end, Relaxed, Relaxed);
        if let Some(gap) = self.gaps().back_mut() {
            gap.end = gap.end.min(end);
        }
    }

    fn miss_until(&self, end: u64) {
        let kept = self.kept.load(Relaxed);
        if self.next.load(Relaxed) >= kept {
            self.next.fetch_max(end, Relaxed);
        } else if kept < end {
            let mut gaps = self.gaps();
            match gaps.back_mut() {
                Some(last) if last.end >= kept => last.end = last.end.max(end),
                _ => gaps.push_back(kept..end),
            }
            self.has_gaps.store(true, Relaxed);
        }
    }

    /// The first run of positions that the reader awaits, from `position` on.
    pub(super) fn awaited_from(&self, position: u64) -> Range<u64> {
        let mut start = position.max(self.next.load(Relaxed));
        if !self.has_gaps() {
            return start..NEVER;
        }
        let gaps = self.gaps();
        for gap in gaps.range(gaps.partition_point(|gap| gap.end <= start)..) {
            if gap.start > start {
                return start..gap.start;
            }
            start = gap.end;
        }
        start..NEVER
    }

    /// All runs of positions that the reader awaits, cut off at `end`.
    pub(super) fn awaited(&self, end: u64) -> impl Iterator<Item = Range<u64>> {
        let next = |run: &Range<u64>| Some(self.awaited_from(run.end));
        core::iter::successors(Some(self.awaited_from(0)), next)
            .take_while(move |run| run.start < end)
            .map(move |run| run.start..run.end.min(end))
    }

    /// Forgets the gaps that the reader has reached, and gives the last of the others.
    #[inline]
    pub(super) fn last_gap(&self) -> Option<Range<u64>> {
        if !self.has_gaps() {
            return None;
        }
        let mut gaps = self.gaps();
        while let Some(gap) = gaps.pop_front_if(|gap| gap.start <= self.next.load(Relaxed)) {
            self.next.fetch_max(gap.end, Relaxed);
        }
        self.has_gaps.store(!gaps.is_empty(), Relaxed);
        gaps.back().cloned()
    }

    /// Makes the reader a new one of its log, once that is restored.
    pub(crate) fn start_over(&self) {
        self.next.store(UNPLACED, Relaxed);
    }

    /// Takes the place of `other`, if that reads the same log, and tells whether it did.
    pub(crate) fn replace(&self, other: &Self) -> bool {
        let is_same_log = Arc::ptr_eq(&self.end, &other.end);
        if is_same_log {
            self.restore(other.save());
        }
        is_same_log
    }

    /// Follows a restore of the log, where a new reader starts at `first`. One that had gone further
    /// than the new end goes back to that.
    pub(super) fn rewind(&self, first: u64) {
        if self.next.load(Relaxed) == UNPLACED {
            return self.restore(Self::new(None, self.end.clone(), first).save());
        }
        let end = self.end.load(Relaxed);
        let clamp = |position: u64| match position {
            NEVER => NEVER,
            _ => position.min(end),
        };
        self.next.store(clamp(self.next.load(Relaxed)), Relaxed);
        self.kept.fetch_min(end, Relaxed);
        self.gaps().retain_mut(|gap| {
            *gap = clamp(gap.start)..clamp(gap.end);
            !gap.is_empty()
        });
    }

    pub(super) fn save(&self) -> SavedCursor {
        SavedCursor {
            next: self.next.load(Relaxed),
            kept: self.kept.load(Relaxed),
            gaps: self.gaps().clone(),
            overflowed_at: self.overflowed_at.load(Relaxed),
        }
    }

    pub(super) fn restore(&self, saved: SavedCursor) {
        self.next.store(saved.next, Relaxed);
        self.kept.store(saved.kept, Relaxed);
        self.overflowed_at.store(saved.overflowed_at, Relaxed);
        self.has_gaps.store(!saved.gaps.is_empty(), Relaxed);
        *self.gaps() = saved.gaps;
    }
}

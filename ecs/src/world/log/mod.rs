//! A queue of messages that keeps each for as long as some reader awaits it.

pub(crate) mod saved;

use core::fmt;
use core::ops::Range;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::collections::{VecDeque, vec_deque};
use std::sync::{Arc, Weak};

use super::cursor::{Cursor, NEVER};
use crate::error::{Error, Failure};
use crate::meta::key::Type;

/// How many messages from before the previous frame a reader may hold back, unless its event says otherwise.
pub(crate) const DEFAULT_MAX_BACKLOG: usize = 1_000_000;

/// Where the items of a log lie, among all that were ever sent.
#[derive(Clone, Default)]
struct Positions {
    /// The positions of the first items, which wait for a reader that has missed some after them.
    held: VecDeque<u64>,
    /// The position of the first of the other items, which have no gaps.
    start: u64,
    /// Where a new reader starts: the end, as it was after the last run of a solver.
    fresh: u64,
    /// The end, as it was when the current frame began.
    frame_start: u64,
    /// How many items since `fresh` were dropped for want of a reader.
    unheard: u64,
}

/// Messages in the order sent, each with a position that counts from the first ever sent.
pub struct Log<E> {
    items: VecDeque<E>,
    at: Positions,
    /// The position after the last item.
    end: Arc<AtomicU64>,
    readers: Vec<Weak<Cursor>>,
    /// How many items were held when all of them were last found to be awaited.
    checked: usize,
}

impl<E> Default for Log<E> {
    fn default() -> Self {
        Self {
            items: VecDeque::new(),
            at: Positions::default(),
            end: Arc::default(),
            readers: Vec::new(),
            checked: 0,
        }
    }
}

impl<E> Log<E> {
    #[inline]
    pub(crate) fn push(&mut self, item: E) {
        self.items.push_back(item);
        self.publish();
    }

    #[inline]
    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = E>) {
        /// Publishes the new end, also after a panic.
        struct Growing<'a, E>(&'a mut Log<E>);
        impl<E> Drop for Growing<'_, E> {
            fn drop(&mut self) {
                self.0.publish();
            }
        }
        Growing(self).0.items.extend(items);
    }

    /// Moves all of `items` to the end. An empty log trades its memory for theirs, and so copies nothing.
    pub(crate) fn append(&mut self, items: &mut Vec<E>) {
        if self.items.is_empty() && self.items.capacity() <= items.capacity() {
            let mut spare = Vec::from(core::mem::take(&mut self.items));
            spare.reserve_exact(items.capacity());
            self.items = core::mem::replace(items, spare).into();
        } else {
            self.items.extend(items.drain(..));
        }
        self.publish();
    }

    #[inline]
    fn publish(&self) {
        let contiguous = self.items.len() - self.at.held.len();
        self.end.store(self.at.start + contiguous as u64, Relaxed);
    }

    /// The position after the last item.
    pub(crate) fn end(&self) -> u64 {
        self.end.load(Relaxed)
    }

    fn readers(&self) -> impl Iterator<Item = Arc<Cursor>> {
        self.readers.iter().filter_map(Weak::upgrade)
    }

    /// The position of the first item that a new reader gets.
    pub(crate) fn first_for_new_reader(&self) -> u64 {
        self.at.fresh.max(self.at.start)
    }

    /// A cursor for a system, or for the host. The log keeps what it awaits, while it lives.
    pub(crate) fn subscribe(&mut self, reader: Option<&'static Type>) -> Arc<Cursor> {
        let next = self.first_for_new_reader();
        let cursor = Arc::new(Cursor::new(reader, self.end.clone(), next));
        self.readers.retain(|reader| reader.strong_count() > 0);
        self.readers.push(Arc::downgrade(&cursor));
        cursor
    }

    #[inline]
    pub(crate) fn has_readers(&self) -> bool {
        self.readers.iter().any(|reader| reader.strong_count() > 0)
    }

    /// Adds an item, unless nobody reads. It forgets the readers that are gone, so that none is asked twice.
    #[inline]
    pub(crate) fn push_if_read(&mut self, item: impl FnOnce() -> E) {
        while self.readers.pop_if(|it| it.strong_count() == 0).is_some() {}
        if !self.readers.is_empty() {
            self.push(item());
        }
    }

    /// The index of the first item at `position` or after it.
    #[inline]
    fn index(&self, position: u64) -> usize {
        let Positions { held, start, .. } = &self.at;
        match position.checked_sub(*start) {
            Some(offset) => {
                held.len() + offset.min((self.items.len() - held.len()) as u64) as usize
            }
            None => held.partition_point(|held| *held < position),
        }
    }

    fn indexes(&self, positions: Range<u64>) -> Range<usize> {
        self.index(positions.start)..self.index(positions.end)
    }

    fn position(&self, index: usize) -> u64 {
        let held = self.at.held.get(index).copied();
        held.unwrap_or_else(|| self.at.start + (index - self.at.held.len()) as u64)
    }

    /// How many of the items before `end` a reader awaits.
    fn count_awaited(&self, cursor: &Cursor, end: u64) -> usize {
        cursor.awaited(end).map(|it| self.indexes(it).len()).sum()
    }

    /// What `cursor` awaits. The cursor of another log gets nothing.
    #[inline]
    pub(crate) fn read<'a>(&'a self, cursor: &'a Cursor) -> Unread<'a, E> {
        let mut unread = Unread::none(cursor);
        if !Arc::ptr_eq(&cursor.end, &self.end) {
            return unread;
        }
        unread.position = cursor.next.load(Relaxed);
        if unread.position >= self.at.start && !cursor.has_gaps() {
            unread.items = self.items.range(self.index(unread.position)..);
        } else {
            unread.later = Some((self, self.count_awaited(cursor, NEVER)));
        }
        unread
    }

    /// Gives `visit` what `cursor` awaits, and does not count it as read.
    #[inline]
    pub(crate) fn peek(&self, cursor: &Cursor, mut visit: impl FnMut(&E)) {
        for positions in cursor.awaited(self.end()) {
            self.items
                .range(self.indexes(positions))
                .for_each(&mut visit);
        }
    }

    /// The next items with consecutive positions that `cursor` awaits, and the first one's position.
    #[cold]
    fn next_run(&self, cursor: &Cursor, mut from: u64) -> Option<(u64, vec_deque::Iter<'_, E>)> {
        while from < self.end() {
            let awaited = cursor.awaited_from(from);
            let Range { start, mut end } = self.indexes(awaited.clone());
            if start < end {
                if start < self.at.held.len() {
                    end = start + 1;
                }
                return Some((self.position(start), self.items.range(start..end)));
            }
            from = awaited.end;
        }
        None
    }

    /// Frees what no reader awaits. With no readers, it keeps what a new one would get.
    pub(crate) fn trim(&mut self) {
        self.readers.retain(|reader| reader.strong_count() > 0);
        // Some reader awaits everything from `all_from` on. Before that, only those in `some` may be.
        let mut all_from = None;
        let mut some = Range {
            start: NEVER,
            end: 0,
        };
        for cursor in self.readers() {
            let gap = cursor.last_gap();
            let next = cursor.next.load(Relaxed);
            let from = gap.as_ref().map_or(next, |gap| gap.end);
            all_from = Some(from.min(all_from.unwrap_or(NEVER)));
            if let Some(gap) = gap {
                some = some.start.min(next)..some.end.max(gap.start);
            }
        }
        let start = all_from.unwrap_or(self.at.fresh);
        let start = start.clamp(self.at.start, self.end());
        let passed = self.index(start);
        self.hold(some.start..some.end.min(start));
        self.at.start = start;
        self.items.drain(self.at.held.len()..passed);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.trim();
        self.items.shrink_to_fit();
        self.at.held.shrink_to_fit();
        self.readers.shrink_to_fit();
    }

    /// Moves to the front the items in `positions` that some reader awaits, and lists them as held.
    ///
    /// Items that are held already are checked again only when their number has doubled, or when the
    /// oldest has gone, so that a long wait costs nothing in each frame.
    fn hold(&mut self, positions: Range<u64>) {
        if positions.is_empty() {
            self.at.held.clear();
            self.checked = 0;
            return;
        }
        let held = &mut self.at.held;
        let recheck = held.len() > 2 * self.checked || held.front() < Some(&positions.start);
        let first = if recheck { 0 } else { held.len() };
        held.extend(self.at.start..positions.end);
        let mut kept = first;
        for index in first..self.at.held.len() {
            let position = self.at.held[index];
            if (self.readers()).any(|it| it.awaited_from(position).start == position) {
                self.at.held.swap(kept, index);
                self.items.swap(kept, index);
                kept += 1;
            }
        }
        self.at.held.truncate(kept);
        if recheck {
            self.checked = kept;
        }
    }

    /// Ends a run of a solver: from now on, a new reader gets nothing that was sent so far.
    pub(crate) fn end_run(&mut self) {
        (self.at.fresh, self.at.unheard) = (self.end(), 0);
        self.trim();
    }

    /// Ends a frame. Of the items from before it, each reader keeps the newest `max_backlog`.
    pub(crate) fn end_frame(
        &mut self,
        name: &'static str,
        max_backlog: usize,
        failures: &mut Vec<Failure>,
    ) {
        let end = self.end();
        let old = core::mem::replace(&mut self.at.frame_start, end);
        for cursor in self.readers() {
            let (next, reported) = (&cursor.next, &cursor.overflowed_at);
            let lost = self.limit(&cursor, old, max_backlog);
            if lost > 0 && !cursor.is_unclaimed {
                if reported.swap(next.load(Relaxed), Relaxed) == NEVER {
                    failures.push(backlog_failure(&cursor, name, lost as u64, max_backlog));
                }
            } else if reported.load(Relaxed) != next.load(Relaxed) {
                reported.store(NEVER, Relaxed);
            }
        }
        self.limit_unheard(old, max_backlog);
        self.trim();
    }

    /// Lets `cursor` await at most `most` of the items before `old`, and gives how many it lost.
    fn limit(&self, cursor: &Cursor, old: u64, most: usize) -> usize {
        if self.indexes(cursor.next.load(Relaxed)..old).len() <= most {
            return 0;
        }
        let lost = self.count_awaited(cursor, old).saturating_sub(most);
        let awaited = cursor.awaited(old).flat_map(|it| self.indexes(it));
        if let Some(last) = awaited.take(lost).last() {
            cursor.next.store(self.position(last) + 1, Relaxed);
        }
        lost
    }

    /// With no readers, lets a later one start at most `most` items before `old`.
    pub(super) fn limit_unheard(&mut self, old: u64, most: usize) {
        let first = self.at.fresh.max(self.at.start);
        let lost = old.min(self.end()).saturating_sub(first);
        let lost = lost.saturating_sub(most as u64);
        if lost > 0 && !self.has_readers() {
            self.at.fresh = first + lost;
            self.at.unheard += lost;
        }
    }

    /// Tells the first reader of what was dropped before it came.
    #[inline]
    pub(super) fn report_unheard(
        &mut self,
        name: &'static str,
        max_backlog: usize,
        failures: &mut Vec<Failure>,
    ) {
        if self.at.unheard > 0
            && let Some(cursor) = { self.readers().next() }
        {
            let lost = core::mem::take(&mut self.at.unheard);
            failures.push(backlog_failure(&cursor, name, lost, max_backlog));
        }
    }
}

fn backlog_failure(cursor: &Cursor, event: &'static str, lost: u64, max_backlog: usize) -> Failure {
    let error = Error::Backlog {
        event,
        lost,
        max_backlog,
    };
    match cursor.reader {
        Some(system) => Failure::new(system.to_string(), error),
        None => Failure::of_host(error),
    }
}

/// The events that a reader has not read, oldest first. Only those that it yields count as read.
pub struct Unread<'a, E> {
    /// Items with consecutive positions, from `position` on.
    items: vec_deque::Iter<'a, E>,
    position: u64,
    cursor: &'a Cursor,
    /// The log, and how many more items it has for the cursor, if those may lie apart.
    later: Option<(&'a Log<E>, usize)>,
}

impl<'a, E> Unread<'a, E> {
    #[inline]
    pub(super) fn none(cursor: &'a Cursor) -> Self {
        Self {
            items: vec_deque::Iter::default(),
            position: 0,
            cursor,
            later: None,
        }
    }

    /// Goes on to the next items with consecutive positions, if there are any.
    #[inline]
    fn refill(&mut self) -> Option<()> {
        let (log, count) = self.later?;
        (self.position, self.items) = log.next_run(self.cursor, self.position)?;
        self.later = Some((log, count - self.items.len()));
        Some(())
    }
}

impl<'a, E> Iterator for Unread<'a, E> {
    type Item = &'a E;

    #[inline]
    fn next(&mut self) -> Option<&'a E> {
        let item = match self.items.next() {
            Some(item) => item,
            None => self.refill().and_then(|()| self.items.next())?,
        };
        self.position += 1;
        self.cursor.next.store(self.position, Relaxed);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.items.len() + self.later.map_or(0, |(_, count)| count);
        (len, Some(len))
    }

    #[inline]
    fn fold<B, F: FnMut(B, &'a E) -> B>(mut self, mut folded: B, mut f: F) -> B {
        /// Moves the cursor once for each run of items, also after a panic.
        struct Progress<'a>(u64, &'a AtomicU64);
        impl Drop for Progress<'_> {
            fn drop(&mut self) {
                self.1.store(self.0, Relaxed);
            }
        }
        while self.items.len() > 0 || self.refill().is_some() {
            let mut progress = Progress(self.position, &self.cursor.next);
            folded = core::mem::take(&mut self.items).fold(folded, |folded, item| {
                progress.0 += 1;
                f(folded, item)
            });
            self.position = progress.0;
        }
        folded
    }
}

impl<E> ExactSizeIterator for Unread<'_, E> {}

impl<E> fmt::Debug for Unread<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unread").field("len", &self.len()).finish()
    }
}

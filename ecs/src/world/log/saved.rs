//! A log with its readers, as a snapshot or a save holds it.

use core::sync::atomic::Ordering::Relaxed;
use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Log, Positions};
use crate::error::Error;
use crate::storage::loader::check;
use crate::storage::saver::HAS_FILES;
use crate::world::cursor::{Cursor, SavedCursor};

/// The number by which a system and a log refer to one reader.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ReaderId(u32);

/// The cursors of the systems that are described, by their addresses. A log leaves all others out.
#[derive(Default)]
pub(crate) struct ReaderIds(FxHashMap<*const Cursor, ReaderId>);

impl ReaderIds {
    pub(crate) fn add(&mut self, cursor: &Arc<Cursor>) -> ReaderId {
        let next = ReaderId(self.0.len() as u32);
        *self.0.entry(Arc::as_ptr(cursor)).or_insert(next)
    }
}

/// The readers that restored logs have made. Each waits in its log until its system takes its place.
#[derive(Default)]
pub(crate) struct RestoredReaders(FxHashMap<ReaderId, Arc<Cursor>>);

impl RestoredReaders {
    pub(crate) fn take(&mut self, id: ReaderId) -> Option<Arc<Cursor>> {
        self.0.remove(&id)
    }
}

impl FromIterator<(ReaderId, Arc<Cursor>)> for RestoredReaders {
    fn from_iter<I: IntoIterator<Item = (ReaderId, Arc<Cursor>)>>(readers: I) -> Self {
        Self(readers.into_iter().collect())
    }
}

/// A [`Log`] without its items. The default is that of a new log.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedLog {
    held: VecDeque<u64>,
    end: u64,
    fresh: u64,
    frame_start: u64,
    unheard: u64,
    readers: Vec<(ReaderId, SavedCursor)>,
}

impl SavedLog {
    /// Whether a description may leave it out.
    pub(crate) fn is_blank(&self) -> bool {
        self.end == 0 && !self.has_readers()
    }

    pub(crate) fn has_readers(&self) -> bool {
        !self.readers.is_empty()
    }

    /// The log as it is when its items are left out, being `transient`.
    pub(crate) fn without_items(mut self) -> Self {
        self.held.clear();
        self
    }

    /// Fails unless a log with so many `items` can be like this.
    pub(crate) fn check(&self, items: usize) -> Result<(), Error> {
        let start =
            (items.checked_sub(self.held.len())).and_then(|it| self.end.checked_sub(it as u64));
        let holds = start
            .is_some_and(|start| self.held.iter().chain([&start]).is_sorted_by(|a, b| a < b))
            && self.end < 1 << 62
            && self.fresh.max(self.frame_start).max(self.unheard) <= self.end
            && self.readers.iter().all(|(_, it)| it.fits(self.end));
        check(
            holds,
            "the positions in a queue of events do not fit together",
        )
    }
}

impl<E> Log<E> {
    fn saved_readers(&self, ids: &ReaderIds) -> impl Iterator<Item = (ReaderId, Arc<Cursor>)> {
        (self.readers()).filter_map(|it| Some((*ids.0.get(&Arc::as_ptr(&it))?, it)))
    }

    pub(crate) fn save(&self, ids: &ReaderIds) -> SavedLog {
        let mut readers: Vec<_> = self
            .saved_readers(ids)
            .map(|(id, it)| (id, it.save()))
            .collect();
        if HAS_FILES {
            readers.sort_unstable_by_key(|(id, _)| *id);
        }
        SavedLog {
            held: self.at.held.clone(),
            end: self.end(),
            fresh: self.at.fresh,
            frame_start: self.at.frame_start,
            unheard: self.at.unheard,
            readers,
        }
    }

    /// All items, in two parts.
    pub(crate) fn items(&self) -> [&[E]; 2] {
        self.items.as_slices().into()
    }

    /// The items from the first that one of these readers awaits, or that a new one would get. Earlier ones
    /// are there only for the host or for another solver.
    pub(crate) fn items_for(&self, ids: &ReaderIds) -> [&[E]; 2] {
        let awaited = self
            .saved_readers(ids)
            .map(|(_, it)| it.awaited_from(0).start);
        let first = self.index(awaited.fold(self.first_for_new_reader(), u64::min));
        let [older, newer] = self.items();
        [
            &older[first.min(older.len())..],
            &newer[first.saturating_sub(older.len())..],
        ]
    }

    /// Goes back to `saved`, which has passed its check with these `items`, and gives the items that it
    /// had. A reader that has gone further goes back to the new end.
    pub(crate) fn restore(
        &mut self,
        mut saved: SavedLog,
        items: Vec<E>,
        restored: &mut RestoredReaders,
    ) -> VecDeque<E> {
        saved.held.truncate(items.len());
        self.at = Positions {
            start: saved.end - (items.len() - saved.held.len()) as u64,
            held: saved.held,
            fresh: saved.fresh,
            frame_start: saved.frame_start,
            unheard: saved.unheard,
        };
        self.checked = 0;
        self.end.store(saved.end, Relaxed);
        self.readers.retain(|reader| reader.strong_count() > 0);
        (self.readers()).for_each(|cursor| cursor.rewind(self.first_for_new_reader()));
        for (id, place) in saved.readers {
            let mut cursor = Cursor::new(None, self.end.clone(), 0);
            cursor.is_unclaimed = true;
            let cursor = Arc::new(cursor);
            cursor.restore(place);
            self.readers.push(Arc::downgrade(&cursor));
            restored.0.insert(id, cursor);
        }
        core::mem::replace(&mut self.items, items.into())
    }
}

impl Log<()> {
    /// The log, which has no items, as one of another type. It keeps its positions and its readers.
    pub(crate) fn retype<E>(self) -> Log<E> {
        Log {
            items: VecDeque::new(),
            at: self.at,
            end: self.end,
            readers: self.readers,
            checked: 0,
        }
    }
}

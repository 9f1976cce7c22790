//! The events of an `Inbox`, sorted by the rows that they are addressed to.

use std::sync::Arc;

use super::context::Context;
use super::effects::{Effect, Split};
use crate::meta::entity::Entity;
use crate::query::data::QueryData;
use crate::query::filter::QueryFilter;
use crate::query::scan::{RowRange, Scan};
use crate::storage::entities::Location;
use crate::storage::fetch::Row;
use crate::storage::radix::sort_by_location;
use crate::storage::{Storage, TableId};
use crate::world::buffers::Shrink;
use crate::world::cursor::Cursor;
use crate::world::log::Log;

/// One event, and the row of its target.
#[derive(Clone, Copy)]
pub(crate) struct Letter {
    to: Location,
    /// The event's address in its log.
    pub(super) event: *const (),
}

// SAFETY: the pointer stands for a shared borrow of an event, and events are `Sync`.
unsafe impl Send for Letter {}
// SAFETY: a shared reference only lets a thread copy the pointer, which `Send` allows already.
unsafe impl Sync for Letter {}

/// The mail of the current run. It stays in the log, which nothing writes until the run has ended.
pub struct Mailbox {
    cursor: Arc<Cursor>,
    /// In row order, and for each row in the order sent.
    letters: Vec<Letter>,
    spare: Vec<Letter>,
    /// The log's end when the letters were sorted.
    end: u64,
}

impl Mailbox {
    pub(super) fn new(cursor: Arc<Cursor>) -> Self {
        Self {
            cursor,
            letters: Vec::new(),
            spare: Vec::new(),
            end: 0,
        }
    }

    /// Sorts the events that wait in `log`. Those for dead entities are left out.
    pub(super) fn fill<E>(
        &mut self,
        log: &Log<E>,
        storage: &Storage,
        target: impl Fn(&E) -> Entity,
    ) {
        let directory = storage.entities.directory();
        self.letters.clear();
        log.peek(&self.cursor, |event| {
            if let Some(to) = directory.locate(target(event)) {
                let event = core::ptr::from_ref(event).cast();
                self.letters.push(Letter { to, event });
            }
        });
        self.end = log.end();
        sort_by_location(&mut self.letters, &mut self.spare, |it| it.to);
    }

    /// The letters for the rows from `first` in one table to `end` in another, and for all between.
    fn between(&self, first: (TableId, usize), end: (TableId, usize)) -> &[Letter] {
        let [start, end] = [first, end].map(|(table, row)| {
            (self.letters).partition_point(|it| (it.to.table.0, it.to.row()) < (table.0, row))
        });
        &self.letters[start..end]
    }

    /// Calls `visit` for each match in `range` that has mail, with its letters.
    #[inline(always)]
    pub(super) fn deliver<'m, 'w, D: QueryData, F: QueryFilter>(
        &'m self,
        scan: Scan<'w, '_, D, F>,
        range: &RowRange,
        mut visit: impl FnMut(&D::Fetch, Row<'w>, &'m [Letter]),
    ) {
        let tables = scan.matches().tables().ids();
        let tables = tables.get(range.tables.start..range.tables.end.min(tables.len()));
        let Some((first, last)) = tables.and_then(|it| it.first().zip(it.last())) else {
            return;
        };
        let letters = self.between((*first, range.rows.start), (*last, range.rows.end));
        for letters in letters.chunk_by(|a, b| a.to == b.to) {
            let to = letters[0].to;
            if range.rows.contains(&to.row()) {
                scan.visit_at(to, |fetch, row| visit(fetch, row, letters));
            }
        }
    }
}

impl Shrink for Mailbox {
    fn shrink_to_fit(&mut self) {
        (self.letters, self.spare) = (Vec::new(), Vec::new());
    }
}

impl Effect for Mailbox {
    fn split(&mut self, _: Split) {}

    unsafe fn flush(&mut self, _: Context) {
        self.cursor.pass(self.end);
    }
}

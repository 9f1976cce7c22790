//! Columns of equal length, with an entity for each row.
//!
//! No user code runs halfway through a change. New values are first written to the *spare row*, just
//! past the end, and removed ones are left there to be dropped afterwards. A panic can only leak.

pub(crate) mod saved;

use core::any::TypeId;
use core::ptr;

use super::column::{Column, copy_value};
use super::ticks::{ChangeTicks, Tick};
use crate::meta::entity::Entity;
use crate::meta::term::Change;
use crate::meta::type_info::TypeInfo;

/// A position in [`Rows::columns`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ColumnId(pub(super) u32);

/// Invariant: `entities` and each column have room for `capacity` values. Each column owns the first
/// `entities.len()`, and all stamps have that length too.
pub(crate) struct Rows {
    entities: Vec<Entity>,
    columns: Box<[Column]>,
    capacity: usize,
    /// When each entity last had any component inserted, if a `reactive` system watches.
    inserted: Option<Box<ChangeTicks>>,
    /// Whether there are any stamps at all.
    stamped: bool,
}

impl Rows {
    /// No rows, with a column for each of `types`.
    pub(super) fn new(types: impl IntoIterator<Item = &'static TypeInfo>) -> Self {
        Self {
            entities: Vec::new(),
            columns: types.into_iter().map(Column::new).collect(),
            capacity: 0,
            inserted: None,
            stamped: false,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }

    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline]
    pub(crate) fn entities(&self) -> &[Entity] {
        &self.entities
    }

    #[inline]
    pub(crate) fn columns(&self) -> &[Column] {
        &self.columns
    }

    #[inline]
    pub(crate) fn column(&self, id: ColumnId) -> &Column {
        &self.columns[id.0 as usize]
    }

    #[inline]
    pub(crate) fn inserted(&self) -> Option<&ChangeTicks> {
        self.inserted.as_deref()
    }

    /// Starts to record each of the `watched` changes that concerns a column, and `inserts`. The present
    /// rows count as added and as changed at these ticks.
    pub(super) fn watch(
        &mut self,
        watched: &[(TypeId, Change)],
        inserts: bool,
        [added, now]: [Tick; 2],
    ) {
        let len = self.len();
        for &(ty, change) in watched {
            let tick = match change {
                Change::Added => added,
                Change::Changed => now,
            };
            for column in self.columns.iter_mut().filter(|it| it.ty().answers_to(ty)) {
                column.stamps[change as usize]
                    .get_or_insert_with(|| ChangeTicks::filled(len, tick));
                self.stamped = true;
            }
        }
        if inserts {
            self.inserted
                .get_or_insert_with(|| ChangeTicks::filled(len, now));
            self.stamped = true;
        }
    }

    pub(super) fn all_stamps(&mut self) -> impl Iterator<Item = &mut ChangeTicks> {
        let of_columns = self
            .columns
            .iter_mut()
            .flat_map(|column| &mut column.stamps);
        of_columns
            .chain([&mut self.inserted])
            .filter_map(Option::as_deref_mut)
    }

    /// Makes room for `extra` more rows. If the columns may move, it first counts that in `moves`.
    #[inline]
    pub(super) fn reserve(&mut self, extra: usize, moves: &mut u64) {
        if self.capacity - self.len() < extra {
            self.grow(extra, moves);
        }
    }

    #[cold]
    fn grow(&mut self, extra: usize, moves: &mut u64) {
        *moves += 1;
        let capacity = self
            .len()
            .saturating_add(extra)
            .max(self.capacity * 2)
            .max(4);
        self.entities.reserve_exact(capacity - self.len());
        self.columns
            .iter_mut()
            .for_each(|column| column.resize(capacity));
        self.capacity = capacity;
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.capacity = self.len();
        self.entities.shrink_to_fit();
        self.columns
            .iter_mut()
            .for_each(|column| column.resize(self.capacity));
        self.all_stamps().for_each(ChangeTicks::shrink_to_fit);
    }

    /// Takes in the spare row as the row of `entity`, new at `now`.
    ///
    /// # Safety
    /// The spare row is below the capacity, and is written in every column before user code runs.
    #[inline]
    pub(super) unsafe fn commit(&mut self, entity: Entity, now: Tick) {
        let row = self.len();
        // SAFETY: `row` is below the capacity, for which `entities` has room too.
        unsafe {
            self.entities.as_mut_ptr().add(row).write(entity);
            self.entities.set_len(row + 1);
        }
        self.stamp_new_rows(1, now);
    }

    /// Takes in `count` spare rows, whose ids `push_ids` adds to the list that it gets.
    ///
    /// # Safety
    /// Those rows are below the capacity and written in every column. `push_ids` adds `count` ids.
    pub(super) unsafe fn commit_many(
        &mut self,
        count: usize,
        now: Tick,
        push_ids: impl FnOnce(&mut Vec<Entity>),
    ) {
        push_ids(&mut self.entities);
        self.stamp_new_rows(count, now);
    }

    #[inline]
    fn stamp_new_rows(&mut self, count: usize, now: Tick) {
        #[cold]
        fn stamp(rows: &mut Rows, count: usize, now: Tick) {
            rows.all_stamps()
                .for_each(|stamps| (0..count).for_each(|_| stamps.push(now)));
        }
        if self.stamped {
            stamp(self, count, now);
        }
    }

    /// Removes `row`, and leaves in the spare row what needs dropping. Gives the entity that took its
    /// place.
    #[inline]
    pub(super) fn discard(&mut self, row: usize) -> Option<Entity> {
        let last = self.len() - 1;
        if row < last {
            for column in &self.columns {
                // SAFETY: two different rows below the length.
                unsafe {
                    match column.ty().drop {
                        Some(_) => {
                            ptr::swap_nonoverlapping(column.at(row), column.at(last), column.size())
                        }
                        None => copy_value(column.at(last), column.at(row), column.size()),
                    }
                }
            }
        }
        // SAFETY: the last row's values were just moved to `row`.
        unsafe { self.forget(row) }
    }

    /// Moves `row` to the end of `target`. Gives the entity that took its place.
    ///
    /// `homes` has, for each column, its counterpart in `target`. The value of a column with none
    /// is left in the spare row.
    ///
    /// # Safety
    /// `row` is below the length, and counterparts are distinct and of the same type. `target` has a
    /// spare row, and its other columns are written there before user code runs.
    #[inline]
    pub(super) unsafe fn transfer(
        &mut self,
        row: usize,
        target: &mut Self,
        homes: &[Option<ColumnId>],
        now: Tick,
    ) -> Option<Entity> {
        let (last, end) = (self.len() - 1, target.len());
        for (column, home) in self.columns.iter().zip(homes) {
            let (hole, size) = (column.at(row), column.size());
            // SAFETY: `row` and `last` are live here, and `end` is spare in a column of this type.
            unsafe {
                match home {
                    Some(home) => {
                        let home = target.columns.get_unchecked(home.0 as usize);
                        copy_value(hole, home.data().add(end * size), size);
                        copy_value(column.at(last), hole, size);
                    }
                    None if row < last => ptr::swap_nonoverlapping(hole, column.at(last), size),
                    None => {}
                }
            }
        }
        target.entities.push(self.entities[row]);
        if target.stamped {
            self.transfer_stamps(row, target, homes, now);
        }
        // SAFETY: the loop moved the last row's values to `row`.
        unsafe { self.forget(row) }
    }

    fn transfer_stamps(
        &self,
        row: usize,
        target: &mut Self,
        homes: &[Option<ColumnId>],
        now: Tick,
    ) {
        let carry = |to: &mut Option<Box<ChangeTicks>>, from: Option<&ChangeTicks>| match (to, from)
        {
            (Some(to), Some(from)) => to.push_from(from, row),
            (Some(to), None) => to.push(now),
            (None, _) => {}
        };
        carry(&mut target.inserted, self.inserted());
        for (index, column) in target.columns.iter_mut().enumerate() {
            if column.stamps.iter().any(Option::is_some) {
                let source = homes
                    .iter()
                    .position(|home| *home == Some(ColumnId(index as u32)));
                for change in [Change::Added, Change::Changed] {
                    let from = source.and_then(|source| self.columns[source].stamps(change));
                    carry(&mut column.stamps[change as usize], from);
                }
            }
        }
    }

    /// Removes `row` from the ids and the ticks. Gives the entity that took its place.
    ///
    /// # Safety
    /// The values of the last row have been moved to `row`, which is below the length.
    #[inline]
    pub(super) unsafe fn forget(&mut self, row: usize) -> Option<Entity> {
        #[cold]
        fn unstamp(rows: &mut Rows, row: usize) {
            rows.all_stamps().for_each(|stamps| stamps.swap_remove(row));
        }
        let last = self.entities.pop();
        let moved = self
            .entities
            .get_mut(row)
            .zip(last)
            .map(|(hole, last)| *hole = last)
            .and(last);
        if self.stamped {
            unstamp(self, row);
        }
        moved
    }

    /// Drops the values in the spare row.
    ///
    /// # Safety
    /// [`discard`](Self::discard) was the last change.
    #[inline]
    pub(super) unsafe fn drop_spare(&mut self) {
        for column in &self.columns {
            // SAFETY: `discard` left a live value that needs dropping just past the end.
            unsafe { column.drop_rows(self.len(), 1) }
        }
    }

    /// Hands over all rows, and keeps the same columns, which are then empty and unwatched.
    pub(super) fn take(&mut self) -> Self {
        let empty = Self::new(self.columns.iter().map(Column::ty));
        core::mem::replace(self, empty)
    }
}

impl Drop for Rows {
    fn drop(&mut self) {
        for column in &self.columns {
            // SAFETY: each column owns its first `len` values. After a panic the other columns are only freed.
            unsafe { column.drop_rows(0, self.len()) }
        }
    }
}

//! The values of one `sparse` component.

use core::any::TypeId;

use super::column::Column;
use super::holders::HolderList;
use super::ids::ComponentId;
use super::owned::Owned;
use super::paged::{Paged, Vacancy};
use super::rows::Rows;
use super::rows::saved::RevivedRows;
use super::ticks::Tick;
use crate::meta::entity::{Entity, bytes_of};
use crate::meta::term::Change;
use crate::meta::type_info::TypeInfo;

/// A position in the list of sparse sets, which is in order of first insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SparseId(pub(super) u32);

/// Invariant: `rows` has one column, and `by_entity` gives the row of exactly the entities in it.
pub(crate) struct SparseSet {
    component: ComponentId,
    rows: Rows,
    by_entity: Paged<u32>,
    pub(super) holders: HolderList,
}

impl SparseSet {
    pub(super) fn new(component: ComponentId, ty: &'static TypeInfo) -> Self {
        Self {
            component,
            rows: Rows::new([ty]),
            by_entity: Paged::default(),
            holders: HolderList::default(),
        }
    }

    pub(crate) fn component(&self) -> ComponentId {
        self.component
    }

    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    /// See [`Rows::watch`].
    pub(super) fn watch(&mut self, watched: &[(TypeId, Change)], ticks: [Tick; 2]) {
        self.rows.watch(watched, false, ticks);
    }

    /// Becomes `new`, whose entities have different slots, and leaves its old values there.
    pub(super) fn restore(&mut self, new: &mut RevivedRows) {
        let has_ids = bytes_of(self.rows.entities()) == bytes_of(&new.entities);
        if !has_ids {
            (self.rows.entities().iter()).for_each(|it| _ = self.by_entity.take(it.index()));
            for (entity, row) in new.entities.iter().zip(0..) {
                *self.by_entity.get_mut(entity.index()) = row;
            }
        }
        self.rows.restore(new, has_ids);
    }

    /// The memory of the index that finds an entity's row.
    pub(crate) fn index_bytes(&self) -> usize {
        self.by_entity.bytes()
    }

    #[inline]
    pub(crate) fn column(&self) -> &Column {
        // SAFETY: `rows` has exactly one column.
        unsafe { self.rows.columns().get_unchecked(0) }
    }

    /// The row of `entity`, which is alive: generations are not compared.
    #[inline]
    pub(crate) fn row(&self, entity: Entity) -> Option<usize> {
        self.by_entity.get(entity.index()).map(|row| row as usize)
    }

    /// Adds a row for `entity`, which has none, and lets `write` fill it.
    ///
    /// # Safety
    /// `write` puts a value of the set's type in the row of the column that it gets, or panics.
    #[inline(always)]
    pub(super) unsafe fn push(
        &mut self,
        entity: Entity,
        now: Tick,
        write: impl FnOnce(&Column, usize),
    ) {
        let listed = self.by_entity.get_mut(entity.index());
        // SAFETY: the rows are a set's, and the caller's `write` fills the new one.
        *listed = unsafe { push_row(&mut self.rows, entity, now, write) };
    }

    /// Gives `entity` this value, and drops the one that it replaces.
    ///
    /// # Safety
    /// The set holds `T`s.
    #[inline(always)]
    pub(super) unsafe fn put<T>(&mut self, entity: Entity, now: Tick, value: Owned<'_, T>) {
        let listed = self.by_entity.get_mut(entity.index());
        // SAFETY: the caller says that the column holds `T`s, and the row of a member has a live one.
        unsafe {
            if *listed == u32::VACANT {
                *listed = push_row(&mut self.rows, entity, now, |column, row| {
                    value.move_to(column.data().cast::<T>().add(row))
                });
            } else {
                let row = *listed as usize;
                self.column().mark(row, now);
                value.replace(&mut *self.column().at(row).cast::<T>());
            }
        }
    }

    /// Removes the value of `entity`, and gives it where it then lies: in the spare row.
    ///
    /// # Safety
    /// The set holds `T`s.
    #[inline(always)]
    pub(super) unsafe fn take_value<T>(&mut self, entity: Entity) -> Option<Owned<'_, T>> {
        let row = self.by_entity.take(entity.index())? as usize;
        let values = self.column().data().cast::<T>();
        let last = self.rows.len() - 1;
        // SAFETY: both rows are live `T`s. After the swap the last holds the entity's value, and the
        // set gives it up.
        unsafe {
            if row < last {
                core::ptr::swap_nonoverlapping(values.add(row), values.add(last), 1);
            }
            let moved = self.rows.forget(row);
            self.relist(moved, row);
            Some(Owned::new(&mut *values.add(last).cast()))
        }
    }

    /// Drops the value of `entity`, if it has one.
    #[inline]
    pub(super) fn remove(&mut self, entity: Entity) {
        if self.leak(entity) {
            // SAFETY: `discard` was the last change to the rows.
            unsafe { self.rows.drop_spare() }
        }
    }

    /// Removes the value of `entity` without dropping it, and tells whether there was one.
    #[inline]
    pub(super) fn leak(&mut self, entity: Entity) -> bool {
        let Some(row) = self.by_entity.take(entity.index()) else {
            return false;
        };
        let moved = self.rows.discard(row as usize);
        self.relist(moved, row as usize);
        true
    }

    /// Notes the new row of the entity that has filled a gap, if one has.
    #[inline(always)]
    fn relist(&mut self, moved: Option<Entity>, row: usize) {
        if let Some(moved) = moved {
            *self.by_entity.get_mut(moved.index()) = row as u32;
        }
    }

    pub(super) fn take(&mut self) -> Rows {
        self.by_entity.clear();
        self.rows.take()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.holders = HolderList::default();
        self.by_entity.shrink_to_fit();
        self.rows.shrink_to_fit();
    }
}

/// Adds a row for `entity`, lets `write` fill it, and gives its position.
///
/// # Safety
/// `rows` has one column. `write` puts a value of its type in the row that it gets, or panics.
#[inline(always)]
unsafe fn push_row(
    rows: &mut Rows,
    entity: Entity,
    now: Tick,
    write: impl FnOnce(&Column, usize),
) -> u32 {
    #[cold]
    fn make_room(rows: &mut Rows) {
        // No pointer into a sparse set is used after a change to it, so its moves need no counting.
        rows.reserve(1, &mut 0);
    }
    let row = rows.len();
    if row == rows.capacity() {
        make_room(rows);
    }
    // SAFETY: there is one column, it has room, and `write` fills its spare row.
    unsafe {
        write(rows.columns().get_unchecked(0), row);
        rows.commit(entity, now);
    }
    row as u32
}

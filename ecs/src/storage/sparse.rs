//! The values of one `sparse` component.

use super::ComponentId;
use super::column::Column;
use super::entity::Entity;
use super::rows::Rows;
use super::stamps::Tick;
use super::value::ValueType;

/// A position in the list of sparse sets, which is in order of first insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SparseId(pub(super) u32);

const ABSENT: u32 = u32::MAX;

/// Invariant: `rows` has one column, and `by_entity` gives the row of exactly the entities in it.
pub(crate) struct SparseSet {
    pub(super) component: ComponentId,
    pub(super) rows: Rows,
    pub(super) by_entity: Vec<u32>,
}

impl SparseSet {
    pub(super) fn new(component: ComponentId, ty: &'static ValueType) -> Self {
        Self {
            component,
            rows: Rows::new(Box::new([Column::new(ty)])),
            by_entity: Vec::new(),
        }
    }

    pub(crate) fn component(&self) -> ComponentId {
        self.component
    }

    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    /// The memory of the index that finds an entity's row.
    pub(crate) fn index_bytes(&self) -> usize {
        self.by_entity.capacity() * size_of::<u32>()
    }

    #[inline]
    pub(crate) fn column(&self) -> &Column {
        &self.rows.columns[0]
    }

    /// The row of `entity`, which is alive: generations are not compared.
    #[inline]
    pub(crate) fn row(&self, entity: Entity) -> Option<usize> {
        self.by_entity
            .get(entity.index())
            .filter(|row| **row != ABSENT)
            .map(|row| *row as usize)
    }

    /// Adds a row for `entity`, which has none, and lets `write` fill it.
    ///
    /// # Safety
    /// `write` puts a value of the set's type at the address that it gets, or panics.
    #[inline]
    pub(super) unsafe fn push(&mut self, entity: Entity, now: Tick, write: impl FnOnce(*mut u8)) {
        // Nothing keeps pointers into a sparse set, so its moves need no counting.
        self.rows.reserve(1, &mut 0);
        if entity.index() >= self.by_entity.len() {
            self.extend_to(entity);
        }
        let row = self.rows.len();
        write(self.column().at(row));
        self.by_entity[entity.index()] = row as u32;
        // SAFETY: the spare row was reserved and written.
        unsafe { self.rows.commit(entity, now) }
    }

    #[cold]
    fn extend_to(&mut self, entity: Entity) {
        self.by_entity
            .resize((entity.index() + 1).next_multiple_of(256), ABSENT);
    }

    /// Removes the value of `entity`, and gives its address. The caller now owns it.
    #[inline]
    pub(super) fn evict(&mut self, entity: Entity) -> Option<*mut u8> {
        let row = self.row(entity)?;
        if let Some(moved) = self.rows.evict(row) {
            self.by_entity[moved.index()] = row as u32;
        }
        self.by_entity[entity.index()] = ABSENT;
        Some(self.column().at(self.rows.len()))
    }

    /// Drops the value of `entity`, if it has one.
    #[inline]
    pub(super) fn remove(&mut self, entity: Entity) {
        let Some(row) = self.row(entity) else { return };
        if let Some(moved) = self.rows.discard(row) {
            self.by_entity[moved.index()] = row as u32;
        }
        self.by_entity[entity.index()] = ABSENT;
        // SAFETY: `discard` was the last change to the rows.
        unsafe { self.rows.drop_spare() }
    }

    pub(super) fn take(&mut self) -> Rows {
        self.by_entity.clear();
        self.rows.take()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let used = self.by_entity.iter().rposition(|row| *row != ABSENT);
        self.by_entity.truncate(used.map_or(0, |last| last + 1));
        self.by_entity.shrink_to_fit();
        self.rows.shrink_to_fit();
    }
}

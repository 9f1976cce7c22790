//! Rows, as a snapshot holds them.

use super::Rows;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::storage::blob_vec::BlobVec;
use crate::storage::ids::ComponentId;
use crate::storage::ticks::ChangeTicks;

/// [`Rows`], without the values of `transient` components.
pub(in crate::storage) struct SavedRows {
    /// For each column.
    pub(in crate::storage) components: Box<[ComponentId]>,
    pub(in crate::storage) entities: Vec<Entity>,
    values: Vec<BlobVec>,
    /// For each column.
    pub(in crate::storage) stamps: Vec<[Option<Box<ChangeTicks>>; 2]>,
    pub(in crate::storage) inserted: Option<Box<ChangeTicks>>,
    /// It is restored too, or the first spawn after each restore would move every column.
    capacity: usize,
}

impl SavedRows {
    /// Saves `rows`, whose columns hold `components`.
    ///
    /// # Safety
    /// Nothing writes the values.
    pub(in crate::storage) unsafe fn of(
        rows: &Rows,
        components: &[ComponentId],
    ) -> Result<Self, Error> {
        let columns = rows.columns().iter();
        let values = columns.clone().map(|column| {
            // SAFETY: the column has `len` live values, and the caller keeps writers away.
            unsafe { BlobVec::of_raw(column.ty(), column.data(), rows.len()) }
        });
        Ok(Self {
            values: values.collect::<Result<_, _>>()?,
            components: components.into(),
            entities: rows.entities().to_vec(),
            stamps: columns.map(|column| column.stamps.clone()).collect(),
            inserted: rows.inserted.clone(),
            capacity: rows.capacity(),
        })
    }

    pub(in crate::storage) fn revive(&self) -> Vec<BlobVec> {
        let revive = |values: &BlobVec| values.revive_in(self.capacity, self.entities.len());
        self.values.iter().map(revive).collect()
    }
}

impl Rows {
    /// Becomes `saved`, and swaps its values for `values`. The ids go into the memory that it has.
    ///
    /// # Safety
    /// For each column, `values` has one value of its type for each saved row, in the saved capacity.
    /// If `has_ids`, these rows have the saved ids already.
    pub(in crate::storage) unsafe fn restore(
        &mut self,
        saved: &SavedRows,
        values: &mut [BlobVec],
        has_ids: bool,
    ) {
        for ((column, values), stamps) in self.columns.iter_mut().zip(values).zip(&saved.stamps) {
            // SAFETY: the column owns `len` values, and the length is set anew below.
            unsafe { values.swap_with(column, self.entities.len()) };
            column.stamps = stamps.clone();
        }
        if !has_ids {
            self.entities.clone_from(&saved.entities);
        }
        self.entities
            .reserve_exact(saved.capacity - self.entities.len());
        (self.capacity, self.inserted) = (saved.capacity, saved.inserted.clone());
        let stamped = self.all_stamps().next().is_some();
        self.stamped = stamped;
    }
}

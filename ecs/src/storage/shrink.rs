//! Giving back the memory that no entity uses.

use super::entities::Location;
use super::sparse_set::SparseSet;
use super::{Storage, TableId};

impl Storage {
    /// Drops the empty tables, which renumbers the others and starts a new epoch, and all spare room.
    ///
    /// # Safety
    /// No [`Insertion`](super::insert::Insertion) or [`Removal`](super::remove::Removal) that was planned
    /// so far is used again.
    pub(crate) unsafe fn shrink_to_fit(&mut self) {
        self.new_epoch();
        self.drop_empty_tables();
        self.entities.shrink_to_fit();
        (self.tables.iter_mut()).for_each(|table| table.rows.shrink_to_fit());
        self.sparse.iter_mut().for_each(SparseSet::shrink_to_fit);
    }

    fn drop_empty_tables(&mut self) {
        let (mut new_ids, mut next) = (Vec::new(), TableId(0));
        for (table, old) in self.tables.iter().zip(self.table_ids()) {
            new_ids.push((table.len() > 0).then_some(next));
            if next != old {
                for (row, entity) in table.rows.entities().iter().enumerate() {
                    self.entities.relocate(*entity, Location::new(next, row));
                }
            }
            next.0 += u32::from(table.len() > 0);
        }
        self.tables.retain(|table| table.len() > 0);
        self.tables.shrink_to_fit();
        (self.by_components).retain(|_, id| new_ids[id.index()].map(|new| *id = new).is_some());
        self.by_components.shrink_to_fit();
        // The world that was saved would drop these tables here too.
        self.awaited.tables = Vec::new();
    }
}

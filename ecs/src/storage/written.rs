//! Which entities had a value written since some tick.

use super::rows::Rows;
use super::ticks::Tick;
use super::ticks::changed_rows::ChangedRows;
use super::{ComponentId, Storage, TableId};
use crate::meta::entity::Entity;
use crate::meta::term::Change;
use crate::meta::type_info::TypeInfo;

impl Storage {
    /// Gives `visit` each value that was inserted or written after `since`, in `tables` and in all sparse
    /// sets. It reads the ticks of the `wanted` types alone, since jobs may be writing the others.
    #[inline]
    pub(crate) fn for_each_written(
        &self,
        tables: &[TableId],
        wanted: impl Fn(&TypeInfo) -> bool,
        since: Tick,
        mut visit: impl FnMut(Entity, ComponentId),
    ) {
        let mut search = |rows: &Rows, column: usize, component| {
            let (column, entities) = (&rows.columns()[column], rows.entities());
            let ticks = column.stamps(Change::Changed);
            if let Some(ticks) = ticks.filter(|_| wanted(column.ty())) {
                for row in ChangedRows::new(ticks, 0..entities.len(), since) {
                    visit(entities[row], component);
                }
            }
        };
        for table in tables.iter().map(|id| self.table(*id)) {
            for (column, component) in table.components().iter().enumerate() {
                search(&table.rows, column, *component);
            }
        }
        for set in self.sparse_sets() {
            search(set.rows(), 0, set.component());
        }
    }
}

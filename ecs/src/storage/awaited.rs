//! The places that a load keeps for tables and sets whose types it does not know.
//!
//! They had no rows. If the program makes one again, it must stand where it stood, since that decides
//! the order of later rows and hooks.

use std::sync::Arc;

use super::ids::TableId;
use super::sparse_set::SparseId;
use crate::meta::key::Type;
use crate::meta::saved_name::Awaited;

#[derive(Default)]
pub(super) struct AwaitedPlaces {
    /// In ascending order, each with the names of its columns. Meanwhile a table with no columns stands there.
    pub(super) tables: Vec<(TableId, Box<[Arc<str>]>)>,
    pub(super) sets: Awaited<SparseId>,
}

impl AwaitedPlaces {
    pub(super) fn has_table(&self, table: TableId) -> bool {
        (self.tables.binary_search_by_key(&table, |(id, _)| *id)).is_ok()
    }

    /// Takes the place of the table with these types. For each of its columns, it gives a position in `types`.
    pub(super) fn take_table(&mut self, types: &[&Type]) -> Option<(TableId, Vec<usize>)> {
        let order = |names: &[Arc<str>]| {
            (names.len() == types.len()).then_some(())?;
            let mut order = Vec::new();
            for name in names {
                let mut free = (0..types.len()).filter(|it| !order.contains(it));
                order.push(free.find(|it| types[*it].is_called(name))?);
            }
            Some(order)
        };
        let mut tables = self.tables.iter().enumerate();
        let (position, order) = tables.find_map(|(at, (_, names))| Some((at, order(names)?)))?;
        Some((self.tables.remove(position).0, order))
    }
}

//! All entities and components, as a snapshot holds them.

use core::mem;

use super::copies::Copies;
use super::entity::{Entities, Entity};
use super::rows::Rows;
use super::sparse::{SparseId, SparseSet};
use super::stamps::Stamps;
use super::{ComponentId, Storage};
use crate::error::Error;

/// [`Rows`], without the values of `transient` components.
struct SavedRows {
    entities: Vec<Entity>,
    columns: Vec<(Copies, [Option<Box<Stamps>>; 2])>,
    inserted: Option<Box<Stamps>>,
}

impl SavedRows {
    /// # Safety
    /// Nothing writes the values.
    unsafe fn of(rows: &Rows) -> Result<Self, Error> {
        let columns = rows.columns().iter().map(|column| {
            // SAFETY: the invariant of `Rows`, and the caller's promise.
            let values = unsafe { Copies::of_raw(column.ty(), column.data(), rows.len()) }?;
            Ok((values, column.stamps.clone()))
        });
        Ok(Self {
            columns: columns.collect::<Result<_, Error>>()?,
            entities: rows.entities().to_vec(),
            inserted: rows.inserted.clone(),
        })
    }

    fn revive(&self) -> Rows {
        let len = self.entities.len();
        let values: Vec<Copies> = self
            .columns
            .iter()
            .map(|(values, _)| values.revive(len))
            .collect();
        let columns = values
            .into_iter()
            .zip(&self.columns)
            .map(|(values, (_, stamps))| {
                let mut column = values.into_column();
                column.stamps = stamps.clone();
                column
            });
        // SAFETY: each column has exactly `len` values, and the stamps come from rows of that length.
        unsafe {
            Rows::filled(
                self.entities.clone(),
                columns.collect(),
                self.inserted.clone(),
            )
        }
    }
}

/// The contents of a storage, with rows of the type `R`. It fits only the storage that it came from.
///
/// Empty tables and sets are here too: their order, and that of their columns, decides the order of
/// later rows and hooks.
pub(crate) struct Contents<R> {
    entities: Entities,
    tables: Vec<(Box<[ComponentId]>, R)>,
    sparse: Vec<(ComponentId, Vec<u32>, R)>,
}

/// What [`Storage::save`] gives.
pub(crate) struct SavedStorage(Contents<SavedRows>);

impl SavedStorage {
    /// Makes the values that a restore puts in place.
    pub(crate) fn revive(&self) -> Contents<Rows> {
        let Contents {
            entities,
            tables,
            sparse,
        } = &self.0;
        Contents {
            tables: tables
                .iter()
                .map(|(components, rows)| (components.clone(), rows.revive()))
                .collect(),
            sparse: sparse
                .iter()
                .map(|(component, index, rows)| (*component, index.clone(), rows.revive()))
                .collect(),
            entities: entities.clone(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.entities.len()
    }
}

impl Storage {
    /// # Safety
    /// Nothing writes any component.
    pub(crate) unsafe fn save(&self) -> Result<SavedStorage, Error> {
        // SAFETY: the caller's promise.
        let save = |rows| unsafe { SavedRows::of(rows) };
        let tables = self
            .tables
            .iter()
            .map(|table| Ok((table.components.clone(), save(&table.rows)?)));
        let sparse = self
            .sparse
            .iter()
            .map(|set| Ok((set.component, set.by_entity.clone(), save(&set.rows)?)));
        Ok(SavedStorage(Contents {
            tables: tables.collect::<Result<_, Error>>()?,
            sparse: sparse.collect::<Result<_, Error>>()?,
            entities: self.entities.clone(),
        }))
    }

    /// Puts `contents` in place, starts a new epoch, and gives the rows that were there.
    ///
    /// The clock is not turned back, so a later change is news to every system, restored or not.
    ///
    /// # Safety
    /// `contents` came from this storage, and no [`Insertion`](super::Insertion) or
    /// [`Removal`](super::Removal) that was planned so far is used again.
    pub(crate) unsafe fn restore(&mut self, contents: Contents<Rows>) -> Vec<Rows> {
        // A table lists the sparse implementers of each contract, so it can stay only with the same sets.
        let sets = contents.sparse.iter().map(|(component, ..)| *component);
        let same_sets = self.sparse.iter().map(SparseSet::component).eq(sets);
        let pairs = self.tables.iter().zip(&contents.tables);
        let kept = pairs
            .take_while(|(table, (components, _))| same_sets && table.components == *components)
            .count();
        let mut displaced: Vec<Rows> = self.tables.drain(kept..).map(|table| table.rows).collect();
        self.by_components.retain(|_, id| id.index() < kept);

        for set in self.sparse.drain(..) {
            self.types[set.component.index()].sparse = None;
            displaced.push(set.rows);
        }
        for (component, by_entity, rows) in contents.sparse {
            self.types[component.index()].sparse = Some(SparseId(self.sparse.len() as u32));
            self.sparse.push(SparseSet {
                component,
                rows,
                by_entity,
            });
        }
        for (index, (components, rows)) in contents.tables.into_iter().enumerate() {
            if index >= kept {
                self.table_for(components.into());
            }
            displaced.push(mem::replace(&mut self.tables[index].rows, rows));
        }
        self.entities.restore(contents.entities);
        self.apply_watches();
        displaced
    }
}

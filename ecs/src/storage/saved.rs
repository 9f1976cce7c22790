//! All entities and components, as a snapshot holds them.

use super::Storage;
use super::allocator::FreeIds;
use super::blob_vec::BlobVec;
use super::paged::Paged;
use super::rows::Rows;
use super::rows::saved::SavedRows;
use super::sparse_set::SparseSet;
use super::ticks::Tick;
use super::watch::Watch;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::term::Change;

/// The contents of a storage. They fit only the storage that they came from.
///
/// Empty tables and sets are here too: their order, and that of their columns, decides the order of
/// later rows and hooks.
pub(crate) struct SavedStorage {
    free_ids: FreeIds,
    /// The stamp of the host's writes, both just before the snapshot and just after it.
    now: Tick,
    tables: Vec<SavedRows>,
    sparse: Vec<SavedRows>,
    /// The index of each set in `sparse`.
    indices: Vec<Paged<u32>>,
}

/// Invariant: new values for the columns of each of the tables and sets in `saved`.
pub(crate) struct RevivedStorage<'s> {
    saved: &'s SavedStorage,
    tables: Vec<Vec<BlobVec>>,
    sparse: Vec<Vec<BlobVec>>,
}

impl SavedStorage {
    /// Makes the values that a restore puts in place.
    pub(crate) fn revive(&self) -> RevivedStorage<'_> {
        RevivedStorage {
            saved: self,
            tables: self.tables.iter().map(SavedRows::revive).collect(),
            sparse: self.sparse.iter().map(SavedRows::revive).collect(),
        }
    }

    /// Gives `visit` each saved entity whose record of `watch` is not the one in `storage`.
    pub(crate) fn differences(
        &self,
        storage: &Storage,
        watch: Watch,
        mut visit: impl FnMut(Entity),
    ) {
        let Watch::Of(ty, change) = watch else {
            for rows in &self.tables {
                for (row, &entity) in rows.entities.iter().enumerate() {
                    let now = storage.entities.locate(entity).and_then(|at| {
                        Some(storage.table(at.table).rows.inserted()?.get(at.row()))
                    });
                    if now.is_none() || now != rows.inserted.as_ref().map(|it| it.get(row)) {
                        visit(entity);
                    }
                }
            }
            return;
        };
        for rows in self.tables.iter().chain(&self.sparse) {
            let columns = rows.components.iter().zip(&rows.stamps);
            for (&component, stamps) in columns.filter(|(it, _)| storage.ty(**it).answers_to(ty)) {
                for (row, &entity) in rows.entities.iter().enumerate() {
                    let now = storage.cell_of(entity, component);
                    let now = now.and_then(|(column, row)| Some(column.stamps(change)?.get(row)));
                    // A record that is younger than the snapshot tells only who has the component.
                    let then =
                        (stamps[change as usize].as_ref()).map_or(now, |it| Some(it.get(row)));
                    if now.is_none() || now != then {
                        visit(entity);
                    }
                }
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.tables.iter().map(|rows| rows.entities.len()).sum()
    }
}

impl Storage {
    /// # Safety
    /// Nothing writes any component.
    pub(crate) unsafe fn save(&self) -> Result<SavedStorage, Error> {
        // SAFETY: the caller keeps writers away from every table and set.
        let save = |rows, components: &[_]| unsafe { SavedRows::of(rows, components) };
        let tables = self.tables.iter().map(|it| save(&it.rows, &it.components));
        let sparse = self
            .sparse
            .iter()
            .map(|it| save(it.rows(), &[it.component()]));
        Ok(SavedStorage {
            tables: tables.collect::<Result<_, _>>()?,
            sparse: sparse.collect::<Result<_, _>>()?,
            indices: self.sparse.iter().map(|it| it.index().clone()).collect(),
            free_ids: self.entities.allocator.save(),
            now: self.now,
        })
    }

    /// Puts `revived` in place, starts a new epoch, and gives the values that were there.
    ///
    /// The clock is not turned back, so a later change is seen by every system, restored or not.
    ///
    /// # Safety
    /// `revived` came from this storage, and no [`Insertion`](super::insert::Insertion) or
    /// [`Removal`](super::remove::Removal) that was planned so far is used again.
    pub(crate) unsafe fn restore(&mut self, revived: RevivedStorage<'_>) -> impl Sized + use<> {
        let RevivedStorage {
            saved,
            mut tables,
            mut sparse,
        } = revived;
        let old: Vec<_> = self.tables.iter().map(|it| it.rows.entities()).collect();
        let new: Vec<_> = saved.tables.iter().map(|rows| &*rows.entities).collect();
        let same = self.entities.restore(&old, &new, &saved.free_ids);
        let surplus = self.arrange_like(saved);
        for (index, (table, values)) in self.tables.iter_mut().zip(&mut tables).enumerate() {
            let rows = &saved.tables[index];
            // A table that was made anew has lost its ids.
            let has_ids = same[index] && table.len() == rows.entities.len();
            // SAFETY: the table has the saved columns in their order, and the invariant of `revived`.
            unsafe { table.rows.restore(rows, values, has_ids) };
        }
        for (index, (set, values)) in self.sparse.iter_mut().zip(&mut sparse).enumerate() {
            // SAFETY: `arrange_like` made this the saved set, whose index and values these are.
            unsafe { set.restore(&saved.indices[index], &saved.sparse[index], values) };
        }
        self.new_epoch();
        self.apply_watches();
        self.restamp(saved.now);
        self.exposures += 1;
        (tables, sparse, surplus)
    }

    /// Records as new the changes that restored stamps cannot tell.
    ///
    /// A `transient` component was reset. And a write with the stamp `saved_at`, which no system had
    /// seen at the snapshot, may have been followed by another with that same stamp.
    fn restamp(&self, saved_at: Tick) {
        let tables = self.tables.iter().map(|table| &table.rows);
        for rows in tables.chain(self.sparse.iter().map(SparseSet::rows)) {
            for column in rows.columns() {
                let [added, changed] = [Change::Added, Change::Changed].map(|it| column.stamps(it));
                if column.ty().vtable.transient {
                    for stamps in [added, changed].into_iter().flatten() {
                        stamps.set_all(0..rows.len(), self.now);
                    }
                    (rows.entities().iter()).for_each(|entity| self.mark_inserted(*entity));
                } else if let Some(stamps) = changed {
                    stamps.renew(saved_at, self.now);
                }
            }
            if let Some(stamps) = rows.inserted() {
                stamps.renew(saved_at, self.now);
            }
        }
    }

    /// Makes the lists of tables and sets those of `saved`, and gives the rows of those that had to go.
    fn arrange_like(&mut self, saved: &SavedStorage) -> Vec<Rows> {
        // A table lists the sparse implementers of each contract, so it can stay only with the same sets.
        let sets = saved.sparse.iter().map(|rows| rows.components[0]);
        let same_sets = sets
            .clone()
            .eq(self.sparse.iter().map(SparseSet::component));
        let pairs = self.tables.iter().zip(&saved.tables);
        let kept = pairs
            .take_while(|(table, rows)| same_sets && table.components == rows.components)
            .count();
        let mut surplus: Vec<Rows> = self.tables.drain(kept..).map(|table| table.rows).collect();
        self.by_components.retain(|_, id| id.index() < kept);
        if !same_sets {
            for mut set in self.sparse.drain(..) {
                self.types[set.component().index()].sparse = None;
                surplus.push(set.take());
            }
            for component in sets {
                self.sparse_for(component);
            }
        }
        for rows in &saved.tables[kept..] {
            self.table_for(rows.components.to_vec());
        }
        surplus
    }
}

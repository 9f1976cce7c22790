//! Despawning, and taking components from a live entity.

use core::mem;

use super::entities::Location;
use super::owned::Owned;
use super::rows::{ColumnId, Rows};
use super::sparse_set::{SparseId, SparseSet};
use super::table::StorageLocation;
use super::{ComponentId, Storage, TableId};
use crate::meta::entity::Entity;

/// How one list of components is taken from the entities of one table.
pub(crate) struct Removal {
    target: TableId,
    /// For each column of the source, its counterpart in the target.
    homes: Box<[Option<ColumnId>]>,
    /// The source's columns that go.
    columns: Box<[ColumnId]>,
    sparse: Box<[SparseId]>,
}

impl Removal {
    /// The set of the one component, if it is sparse and has a set.
    #[inline]
    pub(crate) fn sole_sparse(&self) -> Option<SparseId> {
        match (&*self.columns, &*self.sparse) {
            ([], [set]) => Some(*set),
            _ => None,
        }
    }
}

impl Storage {
    /// Plans to take `components`, all different, from the entities of `source`. The plan knows only
    /// the sparse sets that exist, so it is stale in a later epoch.
    pub(crate) fn plan_removal(&mut self, source: TableId, components: &[ComponentId]) -> Removal {
        let old = self.table(source).components.to_vec();
        let kept = old.iter().copied().filter(|id| !components.contains(id));
        let target = self.table_for(kept.collect());
        let (mut columns, mut sparse) = (Vec::new(), Vec::new());
        for id in components {
            match self.home(self.table(source), *id) {
                Some(StorageLocation::Column(column)) => columns.push(column),
                Some(StorageLocation::Sparse(set)) => sparse.push(set),
                None => {}
            }
        }
        Removal {
            target,
            homes: self.table(target).columns_of(&old),
            columns: columns.into(),
            sparse: sparse.into(),
        }
    }

    /// Drops those of the plan's components that `entity` has.
    ///
    /// # Safety
    /// `entity` is at `from`, and this storage made `plan` for that table.
    #[inline]
    pub(crate) unsafe fn remove(&mut self, entity: Entity, from: Location, plan: &Removal) {
        if plan.target != from.table {
            // SAFETY: the plan is for the table of `entity`, and its target is another.
            let rows = unsafe { self.leave(entity, from, plan) };
            for column in &plan.columns {
                // SAFETY: `leave` left this value in the spare row.
                unsafe { rows.column(*column).drop_rows(rows.len(), 1) }
            }
        }
        for set in &plan.sparse {
            self.forget_holders();
            self.sparse[set.0 as usize].remove(entity);
        }
    }

    /// Takes the value that `entity` has in a sparse set.
    ///
    /// # Safety
    /// `entity` is alive, and `set` is of this storage and holds `T`s.
    #[inline(always)]
    pub(crate) unsafe fn take_sparse<T>(
        &mut self,
        entity: Entity,
        set: SparseId,
    ) -> Option<Owned<'_, T>> {
        self.forget_holders();
        // SAFETY: the caller vouches that `set` is in the list, and holds `T`s.
        unsafe {
            self.sparse
                .get_unchecked_mut(set.0 as usize)
                .take_value(entity)
        }
    }

    /// Takes the plan's one component, if `entity` has it.
    ///
    /// # Safety
    /// As for [`remove`](Self::remove), and the plan is for `T` alone.
    pub(crate) unsafe fn take<T>(
        &mut self,
        entity: Entity,
        from: Location,
        plan: &Removal,
    ) -> Option<Owned<'_, T>> {
        let value = match (&*plan.columns, &*plan.sparse) {
            ([column], _) => {
                // SAFETY: the caller's promise, and a column goes, so the tables differ.
                let rows = unsafe { self.leave(entity, from, plan) };
                rows.column(*column).at(rows.len())
            }
            // SAFETY: the plan is this storage's and for `T` alone, so its one set holds `T`s.
            (_, [set]) => return unsafe { self.take_sparse(entity, *set) },
            _ => return None,
        };
        // SAFETY: a `T` was just left in that spare row, and nothing else will drop it.
        Some(unsafe { Owned::new(&mut *value.cast()) })
    }

    /// Moves `entity` to the plan's target, and gives the rows whose spare row has what it lost.
    ///
    /// # Safety
    /// `entity` is at `from`, and this storage made `plan` for that table, with another as its target.
    #[inline]
    unsafe fn leave(&mut self, entity: Entity, from: Location, plan: &Removal) -> &Rows {
        self.tables[plan.target.index()]
            .rows
            .reserve(1, &mut self.version.moves);
        // SAFETY: the target has a spare row, and no column that the source lacks.
        unsafe { self.relocate(entity, from, plan.target, &plan.homes) };
        &self.table(from.table).rows
    }

    /// Ends the life of `entity`, if it is alive, and drops its components.
    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity) {
        /// After a panic, takes the dead entity out of the sets that were not reached.
        struct Leak<'s>(&'s mut [SparseSet], Entity);
        impl Drop for Leak<'_> {
            fn drop(&mut self) {
                for set in &mut *self.0 {
                    set.leak(self.1);
                }
            }
        }

        let Some(location) = self.entities.locate(entity) else {
            return;
        };
        self.forget_holders();
        self.entities.vacate(entity);
        let rows = &mut self.tables[location.table.index()].rows;
        if let Some(moved) = rows.discard(location.row()) {
            self.entities.relocate(moved, location);
        }
        let sets = Leak(&mut self.sparse, entity);
        // SAFETY: `discard` was the last change to these rows.
        unsafe { rows.drop_spare() };
        sets.0.iter_mut().for_each(|set| set.remove(entity));
        mem::forget(sets);
    }

    /// Despawns every entity. The values are dropped last, when the storage is already empty.
    pub(crate) fn clear(&mut self) {
        self.forget_holders();
        self.version.moves += 1;
        let mut doomed: Vec<Rows> = self
            .tables
            .iter_mut()
            .map(|table| table.rows.take())
            .collect();
        for entity in doomed.iter().flat_map(Rows::entities).rev() {
            self.entities.vacate(*entity);
        }
        doomed.extend(self.sparse.iter_mut().map(SparseSet::take));
        self.apply_watches();
    }
}

//! Spawning, and adding components to a live entity.

use core::mem::ManuallyDrop;
use core::ptr;

use super::column::copy_by_words;
use super::entities::{Entities, Location};
use super::owned::{Owned, with_next};
use super::rows::{ColumnId, Rows};
use super::sparse_set::SparseId;
use super::ticks::{Tick, Writers};
use super::{ComponentId, Storage, TableId};
use crate::meta::entity::Entity;
use crate::meta::type_info::DefaultFn;

/// Component values on their way into storage.
///
/// # Safety
/// `visit` gives the address and size of each value, in the same order every time, and does nothing
/// else. Forgetting `self` afterwards leaves the values to the caller.
pub unsafe trait Values {
    #[doc(hidden)]
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize));
}

#[derive(Clone, Copy)]
enum ValueSlot {
    Fresh(ColumnId),
    Replace(ColumnId),
    Sparse(SparseId),
}

/// How one list of components is added to the entities of one table, or spawned.
pub(crate) struct Insertion {
    target: TableId,
    /// For each column of the source, its counterpart in the target.
    homes: Box<[Option<ColumnId>]>,
    /// For each value.
    slots: Box<[ValueSlot]>,
    /// What the values require, and the entity may lack.
    defaults: Box<[(ValueSlot, DefaultFn)]>,
    /// Every slot is fresh, and there are no defaults.
    plain: bool,
}

impl Insertion {
    /// The set of the one value, if it is sparse and there are no defaults.
    pub(crate) fn sole_sparse(&self) -> Option<SparseId> {
        match (&*self.slots, &*self.defaults) {
            ([ValueSlot::Sparse(set)], []) => Some(*set),
            _ => None,
        }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.plain
    }
}

impl Storage {
    /// Plans to add `given`, and `required` where absent, to the entities of `source` or to new ones.
    /// No component is in the two lists twice.
    pub(crate) fn plan_insertion(
        &mut self,
        source: Option<TableId>,
        given: &[ComponentId],
        required: &[(ComponentId, DefaultFn)],
    ) -> Insertion {
        let old = source.map_or_else(Vec::new, |source| self.table(source).components.to_vec());
        let is_sparse =
            |storage: &Self, id| storage.ty(id).data.component().is_some_and(|it| it.sparse);
        let all = given
            .iter()
            .copied()
            .chain(required.iter().map(|(id, _)| *id));
        let new = all.filter(|id| !is_sparse(self, *id) && !old.contains(id));
        let target = self.table_for(old.iter().copied().chain(new).collect());
        let mut slot = |id| match self.table(target).column_of(id) {
            Some(column) if old.contains(&id) => ValueSlot::Replace(column),
            Some(column) => ValueSlot::Fresh(column),
            None => ValueSlot::Sparse(self.sparse_for(id)),
        };
        let slots: Box<[_]> = given.iter().map(|id| slot(*id)).collect();
        let defaults = required.iter().map(|(id, default)| (slot(*id), *default));
        let defaults: Box<[_]> = defaults
            .filter(|(slot, _)| !matches!(slot, ValueSlot::Replace(_)))
            .collect();
        Insertion {
            target,
            homes: self.table(target).columns_of(&old),
            plain: defaults.is_empty()
                && slots.iter().all(|slot| matches!(slot, ValueSlot::Fresh(_))),

            slots,
            defaults,
        }
    }

    /// Makes the reserved `entity` alive, with `values`.
    ///
    /// # Safety
    /// This storage made `plan`, with no source, for the types of `values`.
    #[inline]
    pub(crate) unsafe fn spawn(&mut self, entity: Entity, plan: &Insertion, values: impl Values) {
        // SAFETY: the plan is this storage's, for these values. `fill` writes the columns that `prepare` did not.
        unsafe {
            let location = self.prepare(plan);
            self.entities.occupy(entity, location);
            self.tables[plan.target.index()]
                .rows
                .commit(entity, self.now);
            self.fill(entity, location, plan, values);
        }
    }

    /// Adds `values` to `entity`, and drops those that they replace.
    ///
    /// # Safety
    /// `entity` is at `from`, and this storage made `plan` for that table and the types of `values`.
    #[inline]
    pub(crate) unsafe fn insert(
        &mut self,
        entity: Entity,
        from: Location,
        plan: &Insertion,
        values: impl Values,
    ) {
        // SAFETY: the plan is this storage's, for these values. `fill` writes the columns that `prepare` and `relocate` did not.
        unsafe {
            let mut location = from;
            if plan.target != from.table {
                location = self.prepare(plan);
                self.relocate(entity, from, plan.target, &plan.homes);
            }
            self.fill(entity, location, plan, values);
        }
    }

    /// Does what [`insert`](Self::insert) does with one sparse value, in less time.
    ///
    /// # Safety
    /// `entity` is alive, and `set` is of this storage and holds `T`s.
    #[inline(always)]
    pub(crate) unsafe fn insert_sparse<T>(
        &mut self,
        entity: Entity,
        set: SparseId,
        value: Owned<'_, T>,
    ) {
        self.forget_holders();
        // SAFETY: the caller vouches that `set` is in the list, and holds `T`s.
        unsafe {
            self.sparse
                .get_unchecked_mut(set.0 as usize)
                .put(entity, self.now, value)
        }
    }

    /// Records, for `reactive` systems, that `entity` had a component inserted.
    #[inline(always)]
    pub(crate) fn mark_inserted(&self, entity: Entity) {
        if self.inserts_watched {
            self.stamp_inserted(entity);
        }
    }

    fn stamp_inserted(&self, entity: Entity) {
        if let Some(location) = self.entities.locate(entity)
            && let Some(stamps) = self.table(location.table).rows.inserted()
        {
            stamps.set(location.row(), self.now, Writers::OneTick);
        }
    }

    /// Reserves the target's spare row, and writes the defaults there. They may panic.
    ///
    /// # Safety
    /// This storage made `plan`.
    #[inline]
    unsafe fn prepare(&mut self, plan: &Insertion) -> Location {
        let rows = &mut self.tables[plan.target.index()].rows;
        rows.reserve(1, &mut self.version.moves);
        for (slot, default) in &plan.defaults {
            if let ValueSlot::Fresh(column) = slot {
                // SAFETY: the spare row exists, in a column of the default's type.
                unsafe { default(rows.column(*column).at(rows.len())) }
            }
        }
        Location::new(plan.target, rows.len())
    }

    /// Moves the row of `entity` into the spare row of another table.
    ///
    /// # Safety
    /// `entity` is at `from`, `to` is another table of this storage, and `homes` and the spare row of
    /// `to` are as `Rows::transfer` asks.
    #[inline]
    pub(super) unsafe fn relocate(
        &mut self,
        entity: Entity,
        from: Location,
        to: TableId,
        homes: &[Option<ColumnId>],
    ) {
        self.forget_holders();
        // SAFETY: the caller passes two different tables of this storage.
        let [source, target] = unsafe {
            self.tables
                .get_disjoint_unchecked_mut([from.table.index(), to.index()])
        };
        self.entities
            .relocate(entity, Location::new(to, target.len()));
        // SAFETY: `entity` is in that row, and the caller vouches for `homes` and the spare row.
        if let Some(moved) = unsafe {
            source
                .rows
                .transfer(from.row(), &mut target.rows, homes, self.now)
        } {
            self.entities.relocate(moved, from);
        }
    }

    /// Writes the fresh values, which completes the row, and only then does what can panic.
    ///
    /// # Safety
    /// `entity` is at `location`, in the plan's target, where only its fresh columns are unwritten.
    /// This storage made `plan` for the types of `values`.
    #[inline]
    unsafe fn fill(
        &mut self,
        entity: Entity,
        location: Location,
        plan: &Insertion,
        values: impl Values,
    ) {
        let mut values = ManuallyDrop::new(values);
        if !plan.plain {
            self.forget_holders();
        }
        let (rows, row, now) = (
            &self.tables[location.table.index()].rows,
            location.row(),
            self.now,
        );
        let mut slots = plan.slots.iter();
        values.visit(&mut |value, size| {
            if let Some(ValueSlot::Fresh(column)) = slots.next() {
                // SAFETY: that column has this value's type, and nothing in this row yet.
                unsafe {
                    ptr::copy_nonoverlapping(
                        value,
                        rows.column(*column).data().add(row * size),
                        size,
                    )
                }
            }
        });
        if plan.plain {
            return;
        }
        let mut slots = plan.slots.iter();
        values.visit(&mut |value, size| {
            let (column, row) = match slots.next() {
                Some(ValueSlot::Replace(column)) => (rows.column(*column), row),
                Some(ValueSlot::Sparse(set)) => {
                    let set = &mut self.sparse[set.0 as usize];
                    let Some(row) = set.row(entity) else {
                        // SAFETY: the set has this value's type.
                        return unsafe {
                            set.push(entity, now, |column, row| {
                                ptr::copy_nonoverlapping(value, column.at(row), size)
                            })
                        };
                    };
                    (set.column(), row)
                }
                _ => return,
            };
            column.mark(row, now);
            // SAFETY: both are live values of one type, and `values` is never dropped.
            unsafe {
                ptr::swap_nonoverlapping(value, column.at(row), size);
                if let Some(drop) = column.ty().drop {
                    drop(value, 1);
                }
            }
        });
        for (slot, default) in &plan.defaults {
            if let ValueSlot::Sparse(set) = slot
                && let set = &mut self.sparse[set.0 as usize]
                && set.row(entity).is_none()
            {
                // SAFETY: the set has the default's type.
                unsafe { set.push(entity, now, |column, row| default(column.at(row))) }
            }
        }
    }

    /// Spawns an entity for each item, and gives their ids. If `items` panics, those so far stay.
    ///
    /// # Safety
    /// This storage made `plan`, with no source, for the types of `V`, and it is plain.
    pub(crate) unsafe fn spawn_many<V: Values>(
        &mut self,
        plan: &Insertion,
        mut items: impl Iterator<Item = V>,
    ) -> Vec<Entity> {
        /// Gives ids to the rows that were written past the table's end.
        struct Written<'s> {
            entities: &'s mut Entities,
            rows: &'s mut Rows,
            table: TableId,
            now: Tick,
            count: usize,
        }
        impl Drop for Written<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                let (entities, count, table) = (&mut *self.entities, self.count, self.table);
                let push_ids = move |ids: &mut Vec<Entity>| entities.occupy_many(count, table, ids);
                // SAFETY: `count` rows were written in reserved room, and each gets an id.
                unsafe { self.rows.commit_many(count, self.now, push_ids) };
            }
        }
        /// An iterator may lie, so its hint sets aside no more bytes than this at first. Later it is
        /// trusted for a multiple of what it has given.
        const TRUSTED_BYTES: usize = 64 << 20;
        const TRUST_PER_ITEM: usize = 16;

        let first = self.table(plan.target).len();
        let mut spares = Vec::new();
        loop {
            let rows = &mut self.tables[plan.target.index()].rows;
            let trusted = (TRUSTED_BYTES / (size_of::<V>() + size_of::<Entity>()))
                .max((rows.len() - first).saturating_mul(TRUST_PER_ITEM));
            let hint = items.size_hint().0.min(trusted);
            let has_more = with_next(&mut items, |item| {
                rows.reserve(hint.max(1), &mut self.version.moves);
                spares.clear();
                spares.extend(plan.slots.iter().map(|slot| match slot {
                    ValueSlot::Fresh(column) => rows.column(*column).at(rows.len()),
                    _ => unreachable!("the plan is plain"),
                }));
                // SAFETY: room for one row was just reserved, in the columns of the plan for `V`.
                unsafe { SpareRows::new(&spares).write(item, 0) };
            });
            if !has_more {
                break;
            }
            let room = rows.capacity() - rows.len();
            let mut written = Written {
                entities: &mut self.entities,
                rows,
                table: plan.target,
                now: self.now,
                count: 1,
            };
            let (spares, mut count) = (SpareRows::new(&spares), 1);
            // SAFETY: the rows below `room` are spare, in the columns of the plan for `V`.
            while count < room && with_next(&mut items, |item| unsafe { spares.write(item, count) })
            {
                count += 1;
                written.count = count;
            }
            if count < room {
                break;
            }
        }
        self.table(plan.target).rows.entities()[first..].to_vec()
    }
}

/// The first spare row in each value's column.
///
/// A write to a column might change a list in memory, for all that the optimiser knows. So the first
/// addresses are also copied to where it can keep them in registers.
struct SpareRows<'a>([*mut u8; 8], &'a [*mut u8]);

impl<'a> SpareRows<'a> {
    #[inline(always)]
    fn new(all: &'a [*mut u8]) -> Self {
        let at = |index| all.get(index).copied().unwrap_or(ptr::null_mut());
        Self(
            [at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)],
            all,
        )
    }

    /// # Safety
    /// The columns are those of the values of `item`, and have more than `row` spare rows.
    #[inline(always)]
    unsafe fn write<V: Values>(&self, item: Owned<'_, V>, row: usize) {
        let mut next = 0;
        ManuallyDrop::new(item).get_mut().visit(&mut |value, size| {
            let first = self.0.get(next).copied().unwrap_or_else(|| self.1[next]);
            // SAFETY: the caller vouches for the room, and the item is forgotten.
            unsafe { copy_by_words(value, first.add(row * size), size) };
            next += 1;
        });
    }
}

//! All entities and components, as a snapshot or a save holds them.

use std::sync::Arc;

use super::allocator::FreeIds;
use super::ids::{ComponentId, TableId};
use super::rows::Rows;
use super::rows::saved::{RevivedRows, SavedRows};
use super::saver::{SavedTick, Saver};
use super::sparse_set::{SparseId, SparseSet};
use super::ticks::Tick;
use super::watch::Watch;
use super::{AwaitedPlaces, Storage};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::term::Change;

/// The contents of a storage.
///
/// Empty tables and sets are here too: their order, and that of their columns, decides the order of
/// later rows and hooks.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedStorage {
    pub(crate) free_ids: FreeIds,
    /// The stamp of the host's writes, both just before the snapshot and just after it.
    pub(crate) now: SavedTick,
    pub(crate) tables: Vec<SavedRows>,
    pub(crate) sparse: Vec<SavedRows>,
}

/// A table or a set that is ready to be restored.
pub(crate) enum Place {
    Rows(RevivedRows),
    /// It has no rows, and waits for types of these names.
    Awaited(Box<[Arc<str>]>),
}

impl Place {
    fn rows(&self) -> Option<&RevivedRows> {
        match self {
            Self::Rows(rows) => Some(rows),
            Self::Awaited(_) => None,
        }
    }

    fn entities(&self) -> &[Entity] {
        self.rows().map_or(&[], |rows| &rows.entities)
    }
}

/// What one restore puts in place. No two tables or sets have the same components, no slot is in
/// two rows or free as well, and a set has only entities of the tables.
pub(crate) struct RevivedStorage {
    pub(crate) free_ids: FreeIds,
    pub(crate) now: Tick,
    pub(crate) tables: Vec<Place>,
    pub(crate) sparse: Vec<Place>,
}

impl SavedStorage {
    pub(crate) fn len(&self) -> usize {
        self.tables.iter().map(|rows| rows.entities.len()).sum()
    }
}

impl RevivedStorage {
    /// Gives `visit` each entity whose record of `watch` is not the one in `storage`, which has met all types.
    pub(crate) fn differences(
        &self,
        storage: &Storage,
        watch: Watch,
        mut visit: impl FnMut(Entity),
    ) {
        let Watch::Of(ty, change) = watch else {
            for rows in self.tables.iter().filter_map(Place::rows) {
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
        for rows in self
            .tables
            .iter()
            .chain(&self.sparse)
            .filter_map(Place::rows)
        {
            for column in rows
                .columns
                .iter()
                .filter(|it| it.values.ty().answers_to(ty))
            {
                let component = storage.ids[&column.values.ty().id()];
                for (row, &entity) in rows.entities.iter().enumerate() {
                    let now = storage.cell_of(entity, component);
                    let now = now.and_then(|(column, row)| Some(column.stamps(change)?.get(row)));
                    // A record that is younger than the snapshot tells only who has the component.
                    let then = column.stamps[change as usize].as_ref();
                    if now.is_none() || now != then.map_or(now, |it| Some(it.get(row))) {
                        visit(entity);
                    }
                }
            }
        }
    }
}

impl Storage {
    /// # Safety
    /// Nothing writes any component.
    pub(crate) unsafe fn save(&self, saver: &mut Saver<'_>) -> Result<SavedStorage, Error> {
        let Self {
            entities,
            tables,
            sparse,
            awaited,
            now,
            // The others are caches, or say what the world has met.
            by_components: _,
            has_holder_lists: _,
            types: _,
            ids: _,
            watched: _,
            inserts_watched: _,
            arrival: _,
            taken: _,
            writers: _,
            version: _,
            exposures: _,
        } = self;
        let is_reset = |entity| {
            let mut cells = entities
                .locate(entity)
                .into_iter()
                .flat_map(|it| self.cells(it));
            cells.any(|(_, column, _)| column.ty().vtable.transient)
        };
        // SAFETY: the caller keeps writers away from every table and set.
        let mut save = |rows| unsafe { SavedRows::of(rows, *now, &is_reset, saver) };
        let mut tables: Vec<_> = tables
            .iter()
            .map(|it| save(&it.rows))
            .collect::<Result<_, _>>()?;
        let mut sparse: Vec<_> = sparse
            .iter()
            .map(|it| save(it.rows()))
            .collect::<Result<_, _>>()?;
        for (table, names) in &awaited.tables {
            tables[table.index()] = SavedRows::awaited(names);
        }
        for (name, set) in &awaited.sets.0 {
            sparse[set.0 as usize] = SavedRows::awaited(core::slice::from_ref(name));
        }
        Ok(SavedStorage {
            free_ids: entities.allocator.save(),
            now: saver.record(|| saver.tick(*now)),
            tables,
            sparse,
        })
    }

    /// Puts `revived` in place, starts a new epoch, and gives the values that were there. The storage has
    /// met its types, and a set that is awaited holds the component `stand_in`.
    ///
    /// The clock is not turned back, so a later change is seen by every system, restored or not.
    ///
    /// # Safety
    /// No [`Insertion`](super::insert::Insertion) or [`Removal`](super::remove::Removal) that was planned
    /// so far is used again, and `revived` is as its type says.
    pub(crate) unsafe fn restore(
        &mut self,
        mut revived: RevivedStorage,
        stand_in: Option<ComponentId>,
        is_snapshot: bool,
    ) -> impl Sized + use<> {
        self.forget_holders();
        self.now = self.now.max(revived.now);
        let old: Vec<_> = self.tables.iter().map(|it| it.rows.entities()).collect();
        let new: Vec<_> = revived.tables.iter().map(Place::entities).collect();
        let same = self
            .entities
            .restore(&old, &new, core::mem::take(&mut revived.free_ids));
        let surplus = self.arrange_like(&revived, stand_in);
        for ((table, place), same) in self.tables.iter_mut().zip(&mut revived.tables).zip(same) {
            if let Place::Rows(rows) = place {
                // A table that was made anew has lost its ids.
                let has_ids = same && table.len() == rows.entities.len();
                table.rows.restore(rows, has_ids);
            }
        }
        for (set, place) in self.sparse.iter_mut().zip(&mut revived.sparse) {
            if let Place::Rows(rows) = place {
                set.restore(rows);
            }
        }
        if !is_snapshot {
            self.keep_records_up();
        }
        self.new_epoch();
        self.apply_watches();
        self.restamp(&revived);
        self.exposures += 1;
        (revived, surplus)
    }

    fn all_rows(&self) -> impl Iterator<Item = &Rows> {
        let tables = self.tables.iter().map(|table| &table.rows);
        tables.chain(self.sparse.iter().map(SparseSet::rows))
    }

    /// Watches what another world has kept records of. Its systems may be named only later.
    pub(super) fn keep_records_up(&mut self) {
        let mut watches = Vec::new();
        for rows in self.all_rows() {
            watches.extend(rows.inserted().map(|_| Watch::Inserts));
            for column in rows.columns() {
                let changes = [Change::Added, Change::Changed].into_iter();
                let recorded = changes.filter(|it| column.stamps(*it).is_some());
                watches.extend(recorded.map(|it| Watch::Of(column.ty().id(), it)));
            }
        }
        self.arrival = self.now;
        watches.into_iter().for_each(|watch| self.watch(watch));
    }

    /// Records as new the changes that restored stamps cannot tell.
    ///
    /// A `transient` component was reset. And a write with the snapshot's last stamp, which no system had
    /// seen then, may have been followed by another with that same stamp.
    fn restamp(&self, revived: &RevivedStorage) {
        for (rows, place) in self
            .all_rows()
            .zip(revived.tables.iter().chain(&revived.sparse))
        {
            let Place::Rows(new) = place else { continue };
            for (column, new) in rows.columns().iter().zip(&new.columns) {
                let [added, changed] = [Change::Added, Change::Changed].map(|it| column.stamps(it));
                if new.is_reset {
                    for stamps in [added, changed].into_iter().flatten() {
                        stamps.set_all(0..rows.len(), self.now);
                    }
                    (rows.entities().iter()).for_each(|entity| self.mark_inserted(*entity));
                } else if let Some(stamps) = changed {
                    stamps.renew(revived.now, self.now);
                }
            }
            if let Some(stamps) = rows.inserted() {
                stamps.renew(revived.now, self.now);
            }
        }
    }

    /// Makes the lists of tables and sets those of `revived`, and gives the rows of those that had to go.
    fn arrange_like(
        &mut self,
        revived: &RevivedStorage,
        stand_in: Option<ComponentId>,
    ) -> Vec<Rows> {
        let components = |place: &Place| -> Option<Vec<_>> {
            Some(place.rows()?.types().map(|ty| self.ids[&ty.id()]).collect())
        };
        let tables: Vec<_> = revived.tables.iter().map(components).collect();
        let only = |place| components(place).map(|it| it[0]).or(stand_in);
        let sets = revived.sparse.iter().map(only);
        let sets: Vec<_> = sets
            .map(|it| it.expect("a set that is awaited has a stand-in"))
            .collect();

        // A table lists the sparse implementers of each contract, so it can stay only with the same sets.
        let same_sets = (sets.iter().copied()).eq(self.sparse.iter().map(SparseSet::component));
        let stays = |(id, new): &(TableId, &Option<Vec<_>>)| {
            let old = (!self.awaited.has_table(*id)).then(|| self.table(*id).components());
            same_sets && old == new.as_deref()
        };
        let kept = self.table_ids().zip(&tables).take_while(stays).count();
        let mut surplus: Vec<Rows> = self.tables.drain(kept..).map(|table| table.rows).collect();
        self.by_components.retain(|_, id| id.index() < kept);
        self.awaited = AwaitedPlaces::default();
        if !same_sets {
            for mut set in self.sparse.drain(..) {
                self.types[set.component().index()].sparse = None;
                surplus.push(set.take());
            }
            for component in sets {
                if Some(component) == stand_in {
                    self.sparse
                        .push(SparseSet::new(component, self.ty(component)));
                } else {
                    self.sparse_for(component);
                }
            }
        }
        for components in tables.into_iter().skip(kept) {
            match components {
                Some(components) => _ = self.table_for(components),
                None => self.tables.push(self.new_table(Vec::new())),
            }
        }
        for (place, id) in revived.tables.iter().zip(0..) {
            if let Place::Awaited(names) = place {
                self.awaited.tables.push((TableId(id), names.clone()));
            }
        }
        for (place, id) in revived.sparse.iter().zip(0..) {
            if let Place::Awaited(names) = place {
                self.awaited.sets.0.push((names[0].clone(), SparseId(id)));
            }
        }
        surplus
    }
}

//! A filter that remembers its tables.

use core::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::dynamic::{Filter, TableMatch};
use super::state::TableList;
use crate::meta::entity::Entity;
use crate::storage::sparse_set::SparseId;
use crate::storage::{Storage, TableId};
use crate::world::cell::UnsafeWorldCell;
use crate::world::{World, WorldId};

/// The entities that pass a [`Filter`], always current. Make one with [`World::component_group`].
///
/// It remembers which tables to look at, so it costs nothing when entities change. Kept in a
/// resource, it serves jobs through [`Query::for_each_in`](crate::Query::for_each_in). Given another
/// world, it answers for that one.
#[doc(alias("cached query"))]
pub struct ComponentGroup {
    filter: Filter,
    cache: Mutex<(WorldId, Arc<TableList>)>,
}

impl World {
    /// A cached form of `filter`.
    pub fn component_group(&self, filter: Filter) -> ComponentGroup {
        ComponentGroup {
            filter,
            cache: Mutex::new((self.id.clone(), Arc::default())),
        }
    }
}

impl ComponentGroup {
    /// Its entities, in the order of a query.
    pub fn entities<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Entity> {
        let (tables, storage) = (self.tables(world.as_shared_cell()), &world.storage);
        let driver = self.driver(storage, &tables);
        (0..tables.ids().len())
            .flat_map(move |index| (self.filter).entities_in(storage, tables.ids()[index], driver))
    }

    /// The number of its entities. It visits them only if the filter names a sparse component.
    pub fn len(&self, world: &World) -> usize {
        let (tables, storage) = (self.tables(world.as_shared_cell()), &world.storage);
        let driver = self.driver(storage, &tables);
        let count = |id: &TableId| match self.filter.table_match(storage, storage.table(*id)) {
            TableMatch::All => storage.table(*id).len(),
            _ => self.filter.entities_in(storage, *id, driver).count(),
        };
        tables.ids().iter().map(count).sum()
    }

    /// Whether it has no entities.
    pub fn is_empty(&self, world: &World) -> bool {
        self.entities(world).next().is_none()
    }

    /// The filter that it was made from.
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// The set whose holders are the only rows of `tables` to look at, if that pays.
    pub(super) fn driver(&self, storage: &Storage, tables: &TableList) -> Option<SparseId> {
        (self.filter.required).driver(storage, tables.ids().iter().copied())
    }

    /// The tables of `world` in which some row may pass.
    pub(super) fn tables(&self, world: UnsafeWorldCell<'_>) -> Arc<TableList> {
        let (id, tables) = &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if id != world.id() {
            (*id, *tables) = (world.id().clone(), Arc::default());
        }
        let storage = world.storage();
        if !tables.is_current(storage) {
            let mut test = |table: &_| self.filter.table_match(storage, table) != TableMatch::None;
            Arc::make_mut(tables).refresh(storage, &mut test);
        }
        tables.clone()
    }
}

impl Clone for ComponentGroup {
    fn clone(&self) -> Self {
        let cache = self
            .cache
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        Self {
            filter: self.filter.clone(),
            cache: Mutex::new(cache),
        }
    }
}

impl fmt::Debug for ComponentGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ComponentGroup").field(&self.filter).finish()
    }
}

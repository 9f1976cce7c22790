//! Entities and their components, with types erased. Nothing here knows of hooks, kinds or systems.

pub(crate) mod allocator;
pub(crate) mod arena;
mod awaited;
pub(crate) mod bits;
pub(crate) mod blob_vec;
mod block;
pub(crate) mod boxed;
pub(crate) mod cell;
pub(crate) mod column;
#[cfg(feature = "serde")]
pub(crate) mod encoded;
pub(crate) mod entities;
pub(crate) mod fetch;
pub(crate) mod holders;
pub(crate) mod holey_vec;
mod ids;
pub(crate) mod insert;
pub(crate) mod loader;
pub(crate) mod owned;
pub(crate) mod paged;
pub(crate) mod radix;
pub(crate) mod remove;
pub(crate) mod rows;
pub(crate) mod saved;
pub(crate) mod saver;
mod shrink;
pub(crate) mod sparse_set;
#[cfg(feature = "serde")]
mod staging;
pub(crate) mod table;
pub(crate) mod ticks;
pub(crate) mod value_runs;
pub(crate) mod watch;
mod written;

use core::any::TypeId;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use self::awaited::AwaitedPlaces;
use self::column::Column;
use self::entities::{Entities, Location};
use self::holders::Candidates;
pub use self::ids::ComponentId;
pub(crate) use self::ids::{TableId, TypeMap};
use self::rows::{ColumnId, Rows};
use self::sparse_set::{SparseId, SparseSet};
use self::table::{Implementer, StorageLocation, Table};
use self::ticks::{Tick, Writers};
use self::watch::Watch;
use crate::meta::entity::Entity;
use crate::meta::term::Change;
use crate::meta::type_info::TypeInfo;

struct Registered {
    ty: &'static TypeInfo,
    sparse: Option<SparseId>,
    observed: bool,
}

/// Tells a cache of tables and column addresses how stale it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Version {
    /// Counts every change that moves a column or adds a table, and every new epoch.
    pub(crate) moves: u64,
    /// Counts the changes after which a table may match a query that it did not match before.
    pub(crate) epoch: u64,
}

/// Invariant: a live entity's location is the one row that holds its id, and sparse sets hold only
/// live entities. A set that has listed its holders has just those, in just those rows.
pub struct Storage {
    pub(crate) entities: Entities,
    tables: Vec<Table>,
    by_components: FxHashMap<Box<[ComponentId]>, TableId>,
    sparse: Vec<SparseSet>,
    /// Whether any set may have listed its [holders](Self::holders).
    has_holder_lists: AtomicBool,
    awaited: AwaitedPlaces,
    types: Vec<Registered>,
    ids: TypeMap<ComponentId>,
    /// Components and contracts whose changes are recorded.
    watched: Vec<(TypeId, Change)>,
    inserts_watched: bool,
    /// When rows count as added that are older than their record: at the last load, or else at the start.
    /// So a restore from before the record began does not add them a second time.
    arrival: Tick,
    /// The stamp of changes made through `&mut`. It is later than any that a system has used.
    now: Tick,
    /// The first of the ticks that were last set aside for systems.
    taken: Tick,
    writers: Writers,
    version: Version,
    /// How often an entity was [exposed](Self::expose), or the storage restored.
    exposures: u64,
}

impl Storage {
    pub(crate) fn new() -> Self {
        Self {
            entities: Entities::default(),
            tables: Vec::new(),
            by_components: FxHashMap::default(),
            sparse: Vec::new(),
            has_holder_lists: AtomicBool::new(false),
            awaited: AwaitedPlaces::default(),
            types: Vec::new(),
            ids: TypeMap::default(),
            watched: Vec::new(),
            inserts_watched: false,
            arrival: Tick::FIRST,
            now: Tick::FIRST,
            taken: Tick::NEVER,
            writers: Writers::OneTick,
            version: Version { moves: 1, epoch: 1 },
            exposures: 0,
        }
    }

    #[inline]
    pub(crate) fn version(&self) -> Version {
        self.version
    }

    #[inline]
    pub(crate) fn now(&self) -> Tick {
        self.now
    }

    #[inline]
    pub(crate) fn writers(&self) -> Writers {
        self.writers
    }

    /// Says who may stamp one column, in the steps that run next.
    pub(crate) fn expect_writers(&mut self, writers: Writers) {
        self.writers = writers;
    }

    #[inline]
    pub(crate) fn exposures(&self) -> u64 {
        self.exposures
    }

    /// Sets aside `count` ticks, later than every stamp so far, and gives the first.
    #[inline]
    pub(crate) fn take_ticks(&mut self, count: usize) -> Tick {
        let first = self.now.plus(1);
        self.now = first.plus(count);
        if count > 0 {
            self.taken = first;
        }
        first
    }

    /// The tick for the next method of a step that has `tick` to itself. If the last method ran other
    /// systems, they count `tick` as seen, so it is a new one.
    pub(crate) fn renew_tick(&mut self, tick: Tick) -> Tick {
        if self.has_ticked_since(tick) {
            self.take_ticks(1)
        } else {
            tick
        }
    }

    /// Whether a system was given a tick after `tick`, which was set aside alone.
    #[inline]
    pub(crate) fn has_ticked_since(&self, tick: Tick) -> bool {
        self.taken != tick
    }

    #[inline]
    pub(crate) fn tables(&self) -> &[Table] {
        &self.tables
    }

    pub(crate) fn table_ids(&self) -> impl Iterator<Item = TableId> + use<> {
        (0..self.tables.len() as u32).map(TableId)
    }

    #[inline]
    pub(crate) fn table(&self, id: TableId) -> &Table {
        &self.tables[id.index()]
    }

    #[inline]
    pub(crate) fn sparse_sets(&self) -> &[SparseSet] {
        &self.sparse
    }

    #[inline]
    pub(crate) fn sparse(&self, id: SparseId) -> &SparseSet {
        &self.sparse[id.0 as usize]
    }

    /// Where the entities of a set are, in ascending order.
    #[inline]
    pub(crate) fn holders(&self, set: SparseId) -> &[Location] {
        let set = self.sparse(set);
        set.holders.get().unwrap_or_else(|| {
            self.has_holder_lists.store(true, Relaxed);
            (set.holders).make(set.rows().entities(), self.entities.directory())
        })
    }

    /// The rows of `table`, from `first` on, that can match a query which `driver` drives.
    #[inline]
    pub(crate) fn candidates(
        &self,
        driver: Option<SparseId>,
        table: TableId,
        first: usize,
    ) -> Candidates<'_> {
        driver.map_or(Candidates::ALL, |set| {
            Candidates::among(self.holders(set), table, first)
        })
    }

    /// Every change that moves a row, or that adds to a set or takes from it, calls this first.
    #[inline(always)]
    fn forget_holders(&mut self) {
        #[cold]
        fn forget(storage: &mut Storage) {
            *storage.has_holder_lists.get_mut() = false;
            (storage.sparse.iter_mut()).for_each(|set| set.holders.forget());
        }
        if *self.has_holder_lists.get_mut() {
            forget(self);
        }
    }

    /// Whether this only keeps the place of a table that a load did not know.
    pub(crate) fn is_awaited(&self, table: TableId) -> bool {
        self.awaited.has_table(table)
    }

    pub(crate) fn id_of(&self, ty: TypeId) -> Option<ComponentId> {
        self.ids.get(&ty).copied()
    }

    pub(crate) fn ty(&self, component: ComponentId) -> &'static TypeInfo {
        self.types[component.index()].ty
    }

    #[inline]
    pub(crate) fn find_sparse(&self, ty: TypeId) -> Option<SparseId> {
        self.types[self.ids.get(&ty)?.index()].sparse
    }

    /// Where the entities of `table` keep `component`, if any of them can have it.
    pub(crate) fn home(&self, table: &Table, component: ComponentId) -> Option<StorageLocation> {
        match self.types[component.index()].sparse {
            Some(set) => Some(StorageLocation::Sparse(set)),
            None => table.column_of(component).map(StorageLocation::Column),
        }
    }

    /// The column and the row of the value that `entity`, in `row` of `table`, keeps in `home`.
    #[inline]
    pub(crate) fn cell<'s>(
        &'s self,
        table: &'s Table,
        row: usize,
        entity: Entity,
        home: StorageLocation,
    ) -> Option<(&'s Column, usize)> {
        match home {
            StorageLocation::Column(column) => Some((table.rows.column(column), row)),
            StorageLocation::Sparse(set) => {
                let set = self.sparse(set);
                Some((set.column(), set.row(entity)?))
            }
        }
    }

    /// The column and the row of one component of `entity`.
    pub(crate) fn cell_of(
        &self,
        entity: Entity,
        component: ComponentId,
    ) -> Option<(&Column, usize)> {
        let location = self.entities.locate(entity)?;
        let table = self.table(location.table);
        self.cell(table, location.row(), entity, self.home(table, component)?)
    }

    /// Each component of the entity at `location`, with its column and row: those in its table, and
    /// then the sparse ones.
    pub(crate) fn cells(
        &self,
        location: Location,
    ) -> impl Iterator<Item = (ComponentId, &Column, usize)> {
        let (table, row) = (self.table(location.table), location.row());
        let entity = table.rows.entities()[row];
        let dense = table.components.iter().zip(table.rows.columns());
        let sparse = self
            .sparse
            .iter()
            .filter_map(move |set| Some((set.component(), set.column(), set.row(entity)?)));
        dense
            .map(move |(id, column)| (*id, column, row))
            .chain(sparse)
    }

    /// Whether the live `entity`, in `table`, has the component or an implementer of the contract `ty`.
    pub(crate) fn has(&self, table: &Table, entity: Entity, ty: TypeId) -> bool {
        let present = |home| self.cell(table, 0, entity, home).is_some();
        table.find(ty).is_some()
            || self
                .find_sparse(ty)
                .is_some_and(|set| present(StorageLocation::Sparse(set)))
            || table
                .find_contract(ty)
                .is_some_and(|list| table.implementers(list).iter().any(|it| present(it.home)))
    }

    /// Numbers a new component type.
    pub(crate) fn register(&mut self, ty: &'static TypeInfo) -> ComponentId {
        let id = ComponentId(self.types.len() as u32);
        self.types.push(Registered {
            ty,
            sparse: None,
            observed: false,
        });
        self.ids.insert(ty.id(), id);
        id
    }

    /// Notes that inserting or removing `component` gives the world more to do than to store it.
    pub(crate) fn mark_observed(&mut self, component: ComponentId) {
        self.types[component.index()].observed = true;
        for table in &mut self.tables {
            table.observed |= table.components.contains(&component);
        }
    }

    pub(crate) fn is_observed(&self, component: ComponentId) -> bool {
        self.types[component.index()].observed
    }

    /// Whether `entity`, in `table`, has an observed component.
    #[inline]
    pub(crate) fn has_observed(&self, table: TableId, entity: Entity) -> bool {
        self.table(table).observed
            || self
                .sparse
                .iter()
                .any(|set| set.row(entity).is_some() && self.is_observed(set.component()))
    }

    /// Records this kind of change from now on.
    pub(crate) fn watch(&mut self, watch: Watch) {
        match watch {
            Watch::Of(ty, change) if !self.watched.contains(&(ty, change)) => {
                self.watched.push((ty, change));
            }
            Watch::Inserts if !self.inserts_watched => self.inserts_watched = true,
            Watch::Of(..) | Watch::Inserts => return,
        }
        self.new_epoch();
        self.apply_watches();
    }

    /// Starts each record that is watched and missing. The caller raises the version.
    fn apply_watches(&mut self) {
        let ticks = [self.arrival, self.now];
        for table in &mut self.tables {
            table.rows.watch(&self.watched, self.inserts_watched, ticks);
        }
        for set in &mut self.sparse {
            set.watch(&self.watched, ticks);
        }
    }

    /// Makes every search for changes look at `entity` once more, without changing its stamps.
    pub(crate) fn expose(&mut self, entity: Entity) {
        self.exposures += 1;
        if let Some(location) = self.entities.locate(entity) {
            let stamps = self.tables[location.table.index()].rows.all_stamps();
            stamps.for_each(|stamps| stamps.expose(location.row(), self.now));
        }
    }

    fn new_epoch(&mut self) {
        self.version.epoch += 1;
        self.version.moves += 1;
    }

    /// The table with exactly these components. A new one has its columns in this order.
    fn table_for(&mut self, components: Vec<ComponentId>) -> TableId {
        let mut sorted = components.clone().into_boxed_slice();
        sorted.sort_unstable();
        if let Some(id) = self.by_components.get(&sorted) {
            return *id;
        }
        let types: Vec<_> = components.iter().map(|id| self.ty(*id).data.ty).collect();
        let id = match self.awaited.take_table(&types) {
            Some((id, order)) => {
                self.tables[id.index()] =
                    self.new_table(order.iter().map(|it| components[*it]).collect());
                self.new_epoch();
                id
            }
            None => {
                self.tables.push(self.new_table(components));
                self.version.moves += 1;
                TableId(self.tables.len() as u32 - 1)
            }
        };
        self.by_components.insert(sorted, id);
        id
    }

    fn new_table(&self, components: Vec<ComponentId>) -> Table {
        let mut rows = Rows::new(components.iter().map(|id| self.ty(*id)));
        rows.watch(&self.watched, self.inserts_watched, [self.now; 2]);
        let mut table = Table {
            rows,
            by_type: components
                .iter()
                .zip(0..)
                .map(|(id, column)| (self.ty(*id).id(), ColumnId(column)))
                .collect(),
            contracts: Vec::new(),
            observed: components.iter().any(|id| self.is_observed(*id)),
            components: components.into(),
        };
        table.contracts = self.list_implementers(&table);
        table
    }

    fn sparse_for(&mut self, component: ComponentId) -> SparseId {
        if let Some(id) = self.types[component.index()].sparse {
            return id;
        }
        let mut set = SparseSet::new(component, self.ty(component));
        set.watch(&self.watched, [self.now; 2]);
        self.new_epoch();
        let awaited = self.awaited.sets.take(self.ty(component).data.ty);
        let id = awaited.unwrap_or(SparseId(self.sparse.len() as u32));
        match self.sparse.get_mut(id.0 as usize) {
            Some(stand_in) => *stand_in = set,
            None => self.sparse.push(set),
        }
        self.types[component.index()].sparse = Some(id);
        for index in 0..self.tables.len() {
            self.tables[index].contracts = self.list_implementers(&self.tables[index]);
        }
        id
    }

    fn list_implementers(&self, table: &Table) -> Vec<(TypeId, Vec<Implementer>)> {
        let sparse = self.sparse.iter().map(SparseSet::component);
        let mut lists: Vec<(TypeId, Vec<Implementer>)> = Vec::new();
        for component in table.components.iter().copied().chain(sparse) {
            self.ty(component).casts.for_each(&mut |contract, cast| {
                let implementer = Implementer {
                    component,
                    home: self
                        .home(table, component)
                        .expect("it has a column or a set"),
                    cast,
                };
                match lists.iter_mut().find(|(id, _)| *id == contract) {
                    Some((_, list)) if list.iter().any(|it| it.component == component) => {}
                    Some((_, list)) => list.push(implementer),
                    None => lists.push((contract, vec![implementer])),
                }
            });
        }
        for (_, list) in &mut lists {
            list.sort_by_cached_key(|it| self.name_order(it.component));
        }
        lists
    }

    /// The order of a contract's implementers on one entity.
    pub(crate) fn name_order(&self, component: ComponentId) -> (String, &'static str) {
        let ty = self.ty(component).data.ty;
        (ty.to_string(), ty.module)
    }
}

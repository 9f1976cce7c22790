//! The tables that a query matches, kept current.

use core::any::TypeId;

use super::data::QueryData;
use super::driver::RequiredSets;
use super::filter::QueryFilter;
use crate::meta::keyed::Keyed;
use crate::meta::term::Term;
use crate::storage::sparse_set::SparseId;
use crate::storage::table::Table;
use crate::storage::{Storage, TableId, Version};
use crate::world::structure::disable::Disabled;

const NO_MATCH: u32 = u32::MAX;

/// The tables of one storage that pass some test, in order of creation.
#[derive(Clone, Default)]
pub struct TableList {
    ids: Vec<TableId>,
    /// For each table that was tested, its position in `ids`.
    positions: Vec<u32>,
    epoch: u64,
    /// The set whose holders are the only rows to look at, if a query has chosen one.
    driver: Option<SparseId>,
}

impl TableList {
    #[inline]
    pub(crate) fn ids(&self) -> &[TableId] {
        &self.ids
    }

    #[inline(always)]
    pub(crate) fn driver(&self) -> Option<SparseId> {
        self.driver
    }

    /// The position of `table` in the list, or a number beyond the list's end.
    #[inline]
    pub(crate) fn position(&self, table: TableId) -> usize {
        self.positions
            .get(table.index())
            .copied()
            .unwrap_or(NO_MATCH) as usize
    }

    #[inline]
    pub(crate) fn contains(&self, table: TableId) -> bool {
        self.position(table) < self.ids.len()
    }

    pub(crate) fn is_current(&self, storage: &Storage) -> bool {
        self.epoch == storage.version().epoch && self.positions.len() == storage.tables().len()
    }

    /// Tests the tables that are new, or all of them in a new epoch.
    pub(crate) fn refresh(&mut self, storage: &Storage, test: &mut dyn FnMut(&Table) -> bool) {
        if self.epoch != storage.version().epoch {
            self.epoch = storage.version().epoch;
            restart(&mut self.ids, storage);
            restart(&mut self.positions, storage);
        }
        self.positions
            .reserve(storage.tables().len() - self.positions.len());
        for id in storage.table_ids().skip(self.positions.len()) {
            let passes = test(storage.table(id));
            self.positions.push(if passes {
                self.ids.len() as u32
            } else {
                NO_MATCH
            });
            self.ids.extend(passes.then_some(id));
        }
    }
}

/// Empties a list with an entry for each of some tables. It gives back the room of tables that are gone.
fn restart<T>(list: &mut Vec<T>, storage: &Storage) {
    list.clear();
    list.shrink_to(2 * storage.tables().len() + 4);
}

/// Whether a query sees disabled entities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DisabledPolicy {
    #[default]
    Enabled,
    All,
}

impl DisabledPolicy {
    /// `All` if one of `terms` names `Disabled`.
    pub(crate) const fn of(terms: &[Term]) -> Self {
        let mut rest = terms;
        while let [term, tail @ ..] = rest {
            let policy = match *term {
                Term::Optional(inner) => Self::of(core::slice::from_ref(inner)),
                Term::All(inner) | Term::Any(inner) => Self::of(inner),
                _ => match term.data() {
                    Some(data) if data.ty.is(Disabled::TYPE) => Self::All,
                    _ => Self::Enabled,
                },
            };
            if matches!(policy, Self::All) {
                return policy;
            }
            rest = tail;
        }
        Self::Enabled
    }

    pub(crate) fn sees(self, table: &Table) -> bool {
        self == Self::All || table.find(TypeId::of::<Disabled>()).is_none()
    }
}

/// Where one table has the data and the filter of a query.
pub type Fetches<D, F> = (<D as QueryData>::Fetch, <F as QueryFilter>::Fetch);

/// The state of a query of `D` and `F`. Queries whose fetches have the same shape share its code.
pub type QueryStateOf<D, F> = QueryState<Fetches<D, F>>;

/// The tables that a query matches, with the fetch of each.
///
/// Invariant: at `version` of one storage, `fetches` has the fetch of each table in `tables`, and
/// `by_table` has an entry for every table.
pub struct QueryState<X> {
    version: Version,
    required: RequiredSets,
    policy: DisabledPolicy,
    tables: TableList,
    fetches: Vec<X>,
    /// The fetches by table id, which spares a look-up one load. `None` if nothing looks entities up.
    by_table: Option<Vec<Option<X>>>,
    fetch: fn(&Storage, &Table) -> Option<X>,
}

/// A query state that is not yet refreshed. It must be used with one storage only.
pub(crate) fn matches_of<D: QueryData, F: QueryFilter>() -> QueryStateOf<D, F> {
    QueryState::new(terms_of::<D, F>(), |storage, table| {
        Some((D::fetch(storage, table)?, F::fetch(storage, table)?))
    })
}

/// The terms and the filter of a query.
#[inline(always)]
pub(super) fn terms_of<D: QueryData, F: QueryFilter>() -> &'static Term {
    const { &Term::All(&[D::TERM, F::TERM]) }
}

impl<X: Copy> QueryState<X> {
    fn new(terms: &Term, fetch: fn(&Storage, &Table) -> Option<X>) -> Self {
        let (terms, mut required) = (core::slice::from_ref(terms), RequiredSets::default());
        required.add(terms);
        Self {
            required,
            tables: TableList::default(),
            fetches: Vec::new(),
            by_table: Some(Vec::new()),
            version: Version::default(),
            policy: DisabledPolicy::of(terms),
            fetch,
        }
    }

    /// Drops the index by table id, which sweeps do not need. That saves memory for each table.
    pub(crate) fn without_look_ups(self) -> Self {
        Self {
            by_table: None,
            ..self
        }
    }

    /// One entry for each table of the storage.
    #[inline]
    pub(super) fn by_table(&self) -> &[Option<X>] {
        self.by_table
            .as_deref()
            .expect("these matches are for sweeps only")
    }

    #[inline]
    pub(crate) fn tables(&self) -> &TableList {
        &self.tables
    }

    #[inline]
    pub(crate) fn fetches(&self) -> &[X] {
        &self.fetches
    }

    /// The same new state, for disabled entities too.
    pub(crate) fn with_disabled(self) -> Self {
        let policy = DisabledPolicy::All;
        Self { policy, ..self }
    }

    #[inline]
    pub(crate) fn policy(&self) -> DisabledPolicy {
        self.policy
    }

    #[inline(always)]
    pub(super) fn is_current(&self, storage: &Storage) -> bool {
        self.version.moves == storage.version().moves
    }

    #[inline(always)]
    pub(crate) fn refresh(&mut self, storage: &Storage) {
        if !self.is_current(storage) {
            self.rebuild(storage);
        }
        if !self.required.is_empty() {
            self.tables.driver = self.best_driver(storage);
        }
    }

    /// Whether a refresh would change nothing.
    #[inline]
    pub(super) fn is_fresh(&self, storage: &Storage) -> bool {
        self.is_current(storage)
            && (self.required.is_empty() || self.tables.driver == self.best_driver(storage))
    }

    fn best_driver(&self, storage: &Storage) -> Option<SparseId> {
        (self.required).driver(storage, self.tables.ids().iter().copied())
    }

    #[cold]
    fn rebuild(&mut self, storage: &Storage) {
        restart(&mut self.fetches, storage);
        if self.version.epoch == storage.version().epoch {
            for id in self.tables.ids() {
                self.fetches.push(
                    (self.fetch)(storage, storage.table(*id)).expect("a match lasts for its epoch"),
                );
            }
        }
        self.tables
            .refresh(storage, &mut |table| match (self.fetch)(storage, table) {
                Some(fetch) if self.policy.sees(table) => {
                    self.fetches.push(fetch);
                    true
                }
                _ => false,
            });
        if let Some(by_table) = &mut self.by_table {
            if self.version.epoch != storage.version().epoch {
                restart(by_table, storage);
            }
            by_table.resize(storage.tables().len(), None);
            for (id, fetch) in self.tables.ids().iter().zip(&self.fetches) {
                by_table[id.index()] = Some(*fetch);
            }
        }
        self.version = storage.version();
    }
}

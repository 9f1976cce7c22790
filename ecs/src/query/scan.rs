//! Visiting the rows that a query matches. Nothing here borrows their values.

use core::ops::Range;

use super::data::QueryData;
use super::driver::count_sparse_conditions;
use super::filter::{QueryFilter, SystemTicks};
use super::state::{Fetches, QueryStateOf};
use crate::meta::entity::Entity;
use crate::meta::term::Term;
use crate::storage::entities::{Directory, Location};
use crate::storage::fetch::{Member, Row};
use crate::storage::holders::Candidates;
use crate::storage::table::Table;
use crate::storage::ticks::changed_rows::ChangedRows;
use crate::storage::{Storage, TableId};

/// Some rows of some of a query's tables: the unit of work.
#[derive(Clone, Debug)]
pub struct RowRange {
    /// Positions in the query's list of tables.
    pub(crate) tables: Range<usize>,
    /// The rows of each of those tables. The range is cut to the table's length.
    pub(crate) rows: Range<usize>,
}

impl RowRange {
    pub(crate) const ALL: Self = Self {
        tables: 0..usize::MAX,
        rows: 0..usize::MAX,
    };

    #[inline]
    pub(crate) fn of(position: usize, rows: Range<usize>) -> Self {
        Self {
            tables: position..position.saturating_add(1),
            rows,
        }
    }
}

/// `Write` if the visitor takes the item of every row that it is given, so that a sweep can mark whole
/// ranges as changed. `Read` if it may take fewer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    Write,
    Read,
}

/// The lists that lead from an id to its fetch. A query keeps their addresses at hand, since a loop of
/// look-ups would otherwise load them anew each time.
#[derive(Clone, Copy)]
pub(super) struct Index<'w> {
    directory: Directory<'w>,
    /// The address of the first `Option<Fetches<D, F>>`. Its type is erased for the same reason as that
    /// of an [`ErasedCache`](super::erased_cache::ErasedCache).
    by_table: *const (),
}

// SAFETY: the pointer stands for a shared borrow of fetches, which are `Sync`.
unsafe impl Send for Index<'_> {}
// SAFETY: the fetches behind the pointer are `Sync`, and are only read.
unsafe impl Sync for Index<'_> {}

/// The state of a query together with its storage, ready to visit rows.
///
/// Invariant: `matches` is current for `storage`.
pub struct Scan<'w, 'm, D: QueryData, F: QueryFilter> {
    storage: &'w Storage,
    matches: &'m QueryStateOf<D, F>,
    ticks: SystemTicks<'w>,
}

impl<D: QueryData, F: QueryFilter> Clone for Scan<'_, '_, D, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: QueryData, F: QueryFilter> Copy for Scan<'_, '_, D, F> {}

impl<'w, 'm, D: QueryData, F: QueryFilter> Scan<'w, 'm, D, F> {
    /// Whether one sparse component is all that a row of the tables needs, so that its holders need no test.
    const HOLDERS_MATCH: bool = !(D::DENSE && F::DENSE)
        && matches!(
            count_sparse_conditions(&Term::All(&[D::TERM, F::TERM])),
            Some(1)
        );

    /// # Safety
    /// `matches` is used with `storage` only, and was refreshed since that last changed.
    #[inline(always)]
    pub(crate) unsafe fn new(
        storage: &'w Storage,
        matches: &'m QueryStateOf<D, F>,
        ticks: SystemTicks<'w>,
    ) -> Self {
        debug_assert!(matches.is_current(storage));
        Self {
            storage,
            matches,
            ticks,
        }
    }

    #[inline(always)]
    pub(crate) fn storage(self) -> &'w Storage {
        self.storage
    }

    #[inline(always)]
    pub(crate) fn matches(self) -> &'m QueryStateOf<D, F> {
        self.matches
    }

    #[inline(always)]
    pub(crate) fn ticks(self) -> SystemTicks<'w> {
        self.ticks
    }

    /// The table at a position in the list, with its fetches.
    #[inline(always)]
    pub(crate) fn table(self, position: usize) -> Option<(&'w Table, &'m Fetches<D, F>)> {
        let fetches = self.matches.fetches().get(position)?;
        // SAFETY: the invariants of `QueryState` and of this type: the list has this position, and the
        // storage has that table.
        let table = unsafe {
            let id: TableId = *self.matches.tables().ids().get_unchecked(position);
            self.storage.tables().get_unchecked(id.index())
        };
        Some((table, fetches))
    }

    /// The rows that can match in the table at a position in the list, from the row `first` on.
    #[inline(always)]
    pub(super) fn candidates(self, position: usize, first: usize) -> Candidates<'w> {
        if const { D::DENSE && F::DENSE } {
            return Candidates::ALL;
        }
        let tables = self.matches.tables();
        (self.storage).candidates(tables.driver(), tables.ids()[position], first)
    }

    /// Calls `visit` for each match in `range`, once for each implementer of a bare contract.
    ///
    /// Fetches are copied into locals, so that the optimiser knows that no write changes them.
    #[inline(always)]
    pub(crate) fn sweep(
        self,
        range: RowRange,
        intent: Intent,
        mut visit: impl FnMut(&D::Fetch, Row<'w>),
    ) {
        let mut position = range.tables.start;
        while position < range.tables.end
            && let Some((table, &(mut data, filter))) = self.table(position)
        {
            position += 1;
            let (mut index, end) = (range.rows.start, range.rows.end.min(table.len()));
            if index >= end {
                continue;
            }
            let entities = table.rows.entities().as_ptr();
            let row = |index: usize, member| {
                Row {
                    storage: self.storage,
                    table,
                    index,
                    // SAFETY: every `index` below is under `end`, and so under the table's length.
                    entity: unsafe { *entities.add(index) },
                    member,
                }
            };
            if const { D::DENSE && F::DENSE } || (D::is_dense(&data) && F::is_dense(&filter)) {
                if intent == Intent::Write {
                    D::claim(&mut data, table, index..end, self.ticks.now);
                }
                while index < end {
                    visit(&data, row(index, Member::ONLY));
                    index += 1;
                }
            } else if const { !(D::DENSE && F::DENSE) } {
                let members = D::members(&data, table).unwrap_or(1);
                let mut candidates = self.candidates(position - 1, index);
                if Self::HOLDERS_MATCH && !candidates.are_all() {
                    for index in candidates.holders_below(end) {
                        visit(&data, row(index, Member::ONLY));
                    }
                    continue;
                }
                // A missed change has an old tick, so `ChangedRows` would pass over it.
                let mut changed = F::stamps(&filter, table)
                    .filter(|_| self.ticks.missed.is_none() && candidates.are_all())
                    .map(|stamps| ChangedRows::new(stamps, index..end, self.ticks.since));
                loop {
                    index = match &mut changed {
                        Some(changed) => changed.next().unwrap_or(end),
                        None => {
                            let first = candidates.first_in(index..end);
                            F::skip(&filter, table, first..end, self.ticks)
                        }
                    };
                    if index >= end {
                        break;
                    }
                    if F::matches(&filter, row(index, Member::ONLY), self.ticks) {
                        for member in 0..members {
                            let row = row(index, Member(member));
                            if D::matches(&data, row) {
                                visit(&data, row);
                            }
                        }
                    }
                    index += 1;
                }
            }
        }
    }

    /// Calls `visit` for the row at `location` if it matches, once for each implementer of a bare contract.
    #[inline(always)]
    pub(crate) fn visit_at(self, location: Location, mut visit: impl FnMut(&D::Fetch, Row<'w>)) {
        let Some((table, (data, filter))) =
            self.table(self.matches.tables().position(location.table))
        else {
            return;
        };
        let entity = table.rows.entities()[location.row()];
        let mut row = Row::new(self.storage, table, location.row(), entity);
        if F::matches(filter, row, self.ticks) {
            for member in 0..D::members(data, table).unwrap_or(1) {
                row.member = Member(member);
                if D::matches(data, row) {
                    visit(data, row);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn index(self) -> Index<'w> {
        Index {
            directory: self.storage.entities.directory(),
            by_table: self.matches.by_table().as_ptr().cast(),
        }
    }

    /// The fetch and the row of `entity`, if it is in a table that matches and passes the filter.
    /// The terms may still not match.
    #[inline(always)]
    pub(crate) fn locate(self, entity: Entity) -> Option<(&'m D::Fetch, Row<'w>)> {
        // SAFETY: the index is this scan's.
        unsafe { self.locate_by(self.index(), entity) }
    }

    /// # Safety
    /// `index` was made by a scan with the same storage and matches.
    #[inline(always)]
    pub(super) unsafe fn locate_by(
        self,
        index: Index<'w>,
        entity: Entity,
    ) -> Option<(&'m D::Fetch, Row<'w>)> {
        let location = index.directory.locate(entity)?;
        let by_table = index.by_table.cast::<Option<Fetches<D, F>>>();
        // SAFETY: the matches are borrowed for `'m`, and are current, so they have an entry for every
        // table. A live entity's table exists.
        let ((data, filter), table) = unsafe {
            (
                (*by_table.add(location.table.index())).as_ref()?,
                self.storage.tables().get_unchecked(location.table.index()),
            )
        };
        let row = Row::new(self.storage, table, location.row(), entity);
        F::matches(filter, row, self.ticks).then_some((data, row))
    }

    /// The fetch and the row of `entity`, if it matches.
    #[inline(always)]
    pub(crate) fn find(self, entity: Entity) -> Option<(&'m D::Fetch, Row<'w>)> {
        self.locate(entity)
            .filter(|(data, row)| D::matches(data, *row))
    }

    /// The number of matches in the tables from this position on, if no row needs testing.
    pub(super) fn dense_count(self, from: usize) -> Option<usize> {
        let tables = (from..).map_while(|position| self.table(position));
        tables
            .map(|(table, (data, filter))| {
                (D::is_dense(data) && F::is_dense(filter)).then_some(table.len())
            })
            .sum()
    }

    pub(crate) fn count(self) -> usize {
        self.dense_count(0)
            .unwrap_or_else(|| self.count_in(RowRange::ALL))
    }

    pub(crate) fn count_in(self, range: RowRange) -> usize {
        let mut count = 0;
        self.sweep(range, Intent::Read, |_, _| count += 1);
        count
    }
}

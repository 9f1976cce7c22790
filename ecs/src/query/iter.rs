//! The iterators of a query.

use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;

use super::data::QueryData;
use super::erased_cache::ErasedCache;
use super::filter::{QueryFilter, SystemTicks};
use super::scan::{Intent, RowRange, Scan};
use super::state::Fetches;
use crate::storage::Storage;
use crate::storage::fetch::Row;
use crate::storage::holders::Candidates;
use crate::storage::table::Table;

/// A cursor over the rows that a query matches. It gives each row once.
pub(super) struct Walk<'w, 'm, D: QueryData, F: QueryFilter> {
    storage: &'w Storage,
    /// Invariant: a `QueryStateOf<D, F>` that is current for `storage`.
    matches: ErasedCache<'m>,
    ticks: SystemTicks<'w>,
    /// The position of the table after the current one.
    next_table: usize,
    /// Invariant: `Some` if `rows` is not empty, and then they are rows of its table.
    current: Option<(&'w Table, Fetches<D, F>)>,
    rows: Range<usize>,
    candidates: Candidates<'w>,
}

impl<'w, 'm, D: QueryData, F: QueryFilter> Walk<'w, 'm, D, F> {
    /// # Safety
    /// `matches` is a `QueryStateOf<D, F>` that is current for `storage`.
    #[inline]
    pub(super) unsafe fn new(
        storage: &'w Storage,
        matches: ErasedCache<'m>,
        ticks: SystemTicks<'w>,
    ) -> Self {
        Self {
            storage,
            matches,
            ticks,
            next_table: 0,
            current: None,
            rows: 0..0,
            candidates: Candidates::ALL,
        }
    }

    #[inline(always)]
    fn scan(&self) -> Scan<'w, '_, D, F> {
        // SAFETY: by the invariant the matches have this type, and are current for the storage.
        unsafe { Scan::new(self.storage, self.matches.get(), self.ticks) }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<(D::Fetch, Row<'w>)> {
        loop {
            if self.rows.start >= self.rows.end {
                core::hint::cold_path();
                let (table, &fetches) = self.scan().table(self.next_table)?;
                (self.current, self.rows) = (Some((table, fetches)), 0..table.len());
                self.candidates = self.scan().candidates(self.next_table, 0);
                self.next_table += 1;
                continue;
            }
            // SAFETY: `rows` is not empty here, so `current` is `Some`.
            let (table, (data, filter)) = unsafe { self.current.unwrap_unchecked() };
            if const { !(D::DENSE && F::DENSE) } {
                self.rows.start = self.candidates.first_in(self.rows.clone());
            }
            let index = F::skip(&filter, table, self.rows.clone(), self.ticks);
            self.rows.start = index + 1;
            if index < self.rows.end {
                // SAFETY: `index` is below the end of `rows`, which are rows of `table`, and each has an id.
                let entity = unsafe { *table.rows.entities().get_unchecked(index) };
                let row = Row::new(self.storage, table, index, entity);
                if F::matches(&filter, row, self.ticks) && D::matches(&data, row) {
                    return Some((data, row));
                }
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.rows.len();
        match self.scan().dense_count(self.next_table) {
            Some(later) if D::DENSE && F::DENSE => (left + later, Some(left + later)),
            _ => (0, Some(self.storage.entities.len())),
        }
    }

    /// Finishes the walk with the tight loops of a sweep.
    #[inline(always)]
    fn fold<B>(self, init: B, intent: Intent, mut f: impl FnMut(B, &D::Fetch, Row<'w>) -> B) -> B {
        let current = RowRange {
            tables: self.next_table.saturating_sub(1)..self.next_table,
            rows: self.rows.clone(),
        };
        let later = RowRange {
            tables: self.next_table..usize::MAX,
            ..RowRange::ALL
        };
        let mut folded = Some(init);
        for range in [current, later] {
            self.scan().sweep(range, intent, |data, row| {
                folded = folded.take().map(|folded| f(folded, data, row))
            });
        }
        folded.expect("each step puts the value back")
    }
}

/// The iterator of [`Query::iter`](crate::Query::iter).
pub struct QueryIter<'w, 'q, D: QueryData, F: QueryFilter>(
    /// Invariant: nothing writes what `D` reads for `'w`, or what it writes for `'q`.
    pub(super) Walk<'w, 'q, D, F>,
);

impl<D: QueryData, F: QueryFilter> Clone for QueryIter<'_, '_, D, F> {
    fn clone(&self) -> Self {
        // The items are shared borrows, so both iterators may yield the same row.
        Self(Walk {
            rows: self.0.rows.clone(),
            ..self.0
        })
    }
}

impl<'w, 'q, D: QueryData, F: QueryFilter> Iterator for QueryIter<'w, 'q, D, F> {
    type Item = D::View<'w, 'q>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (data, row) = self.0.next()?;
        // SAFETY: the row matches, and nothing writes it while a view lives.
        Some(unsafe { D::view(&data, row) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    #[inline]
    fn fold<B, G: FnMut(B, Self::Item) -> B>(self, init: B, mut f: G) -> B {
        self.0.fold(init, Intent::Read, |folded, data, row| {
            // SAFETY: the row matches, and nothing writes it while a view lives.
            f(folded, unsafe { D::view(data, row) })
        })
    }
}

/// The iterator of [`Query::iter_mut`](crate::Query::iter_mut), and of a query by value.
pub struct QueryIterMut<'w, D: QueryData, F: QueryFilter>(
    /// Invariant: it holds the borrows of `D` for `'w`, on the rows that it has not given.
    pub(super) Walk<'w, 'w, D, F>,
);

impl<'w, D: QueryData, F: QueryFilter> Iterator for QueryIterMut<'w, D, F> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (data, row) = self.0.next()?;
        // SAFETY: the row matches, the iterator holds its borrows for `'w`, and gives it once.
        Some(unsafe { D::item(&data, row, self.0.ticks.now) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    #[inline]
    fn fold<B, G: FnMut(B, Self::Item) -> B>(self, init: B, mut f: G) -> B {
        let now = self.0.ticks.now;
        self.0.fold(init, Intent::Write, |folded, data, row| {
            // SAFETY: the row matches, the iterator holds its borrows for `'w`, and gives it once.
            f(folded, unsafe { D::item(data, row, now) })
        })
    }
}

impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIter<'_, '_, D, F> {}
impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIterMut<'_, D, F> {}

impl<D: QueryData, F: QueryFilter> fmt::Debug for QueryIter<'_, '_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").finish_non_exhaustive()
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for QueryIterMut<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIterMut").finish_non_exhaustive()
    }
}

//! The rows of the entities in a sparse set, in the order of a query.

use core::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::entities::{Directory, Location};
use super::ids::TableId;
use super::radix::sort_by_location;
use crate::meta::entity::Entity;

/// Where the entities of one set are. It is made on first need, and forgotten when a row moves.
#[derive(Default)]
pub(super) struct HolderList {
    sorted: OnceLock<Vec<Location>>,
    /// The memory of the last list, and that for sorting.
    spare: Mutex<[Vec<Location>; 2]>,
}

impl HolderList {
    #[inline]
    pub(super) fn get(&self) -> Option<&[Location]> {
        self.sorted.get().map(Vec::as_slice)
    }

    /// Lists `holders`, unless another thread does so first.
    pub(super) fn make(&self, holders: &[Entity], directory: Directory<'_>) -> &[Location] {
        self.sorted.get_or_init(|| {
            let [list, spare] = &mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            list.clear();
            list.extend(holders.iter().filter_map(|it| directory.locate(*it)));
            sort_by_location(list, spare, |it| *it);
            core::mem::take(list)
        })
    }

    pub(super) fn forget(&mut self) {
        if let Some(list) = self.sorted.take() {
            (self.spare.get_mut()).unwrap_or_else(PoisonError::into_inner)[0] = list;
        }
    }
}

/// A cursor over the rows of one table that are worth a test: those of a set's holders, or else all.
#[derive(Clone, Copy)]
pub(crate) struct Candidates<'w>(Option<(TableId, &'w [Location])>);

impl<'w> Candidates<'w> {
    pub(crate) const ALL: Self = Self(None);

    /// Those of the sorted `holders` that are in `table`, from the row `first` on.
    pub(super) fn among(holders: &'w [Location], table: TableId, first: usize) -> Self {
        let before = holders.partition_point(|it| (it.table, it.row()) < (table, first));
        Self(Some((table, &holders[before..])))
    }

    #[inline(always)]
    pub(crate) fn are_all(self) -> bool {
        self.0.is_none()
    }

    /// The rows of the holders that are left, up to `end`.
    #[inline(always)]
    pub(crate) fn holders_below(self, end: usize) -> impl Iterator<Item = usize> {
        let (table, holders) = self.0.unwrap_or((TableId(0), &[]));
        (holders.iter())
            .map_while(move |it| (it.table == table && it.row() < end).then(|| it.row()))
    }

    /// The first candidate among `rows`, or else `rows.end`. No call may start before an earlier one.
    #[inline(always)]
    pub(crate) fn first_in(&mut self, rows: Range<usize>) -> usize {
        let Some((table, holders)) = &mut self.0 else {
            return rows.start;
        };
        while let [first, rest @ ..] = *holders
            && first.table == *table
        {
            if first.row() >= rows.start {
                return first.row().min(rows.end);
            }
            *holders = rest;
        }
        rows.end
    }
}

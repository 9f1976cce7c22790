//! The filters on what changed since a system last ran.

use core::marker::PhantomData;
use core::ops::Range;

use super::filter::{QueryFilter, SystemTicks, debug_as_type_name};
use super::missed_changes::Missed;
use super::target::{Target, find};
use crate::meta::access::{Change, Term};
use crate::meta::keyed::keyed;
use crate::storage::Storage;
use crate::storage::fetch::{ComponentFetch, Row};
use crate::storage::table::Table;
use crate::storage::ticks::{ChangeTicks, Tick};
use crate::storage::watch::Watch;

/// A filter for entities that have gained a `T` since this system last ran. Replacing one does not
/// count. On its first run, a system sees all that exists as added.
pub struct Added<T: ?Sized>(PhantomData<fn(&T)>);

/// A filter for entities whose `T` was inserted, replaced or written since this system last ran.
///
/// `&mut T` counts as a write to each entity that it visits, and [`Mut<T>`](crate::Mut) only where it
/// is written through. A system does not see its own writes.
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Health(u32);
/// #[system]
/// fn report(changed: Query<&Health, Changed<Health>>) {
///     for health in &changed {
///         println!("health is now {}", health.0);
///     }
/// }
/// ```
#[doc(alias("ChangeTracker", "modified"))]
pub struct Changed<T: ?Sized>(PhantomData<fn(&T)>);

keyed!("ecs": Added<T: ?Sized>, Changed<T: ?Sized>);
debug_as_type_name!(Added<T: ?Sized>, Changed<T: ?Sized>);

/// The filter behind the option `reactive`: entities on which any component was inserted or replaced.
pub struct Reactive;

#[inline(always)]
fn is_unseen(last: Tick, watch: Watch, row: Row<'_>, ticks: SystemTicks<'_>) -> bool {
    // The id is loaded only if there are missed changes, which spares other rows a cache miss.
    let was_missed = |missed: &Missed| missed.contains(watch, row.table.rows.entities()[row.index]);
    last > ticks.since || ticks.missed.is_some_and(was_missed)
}

#[inline(always)]
fn next_unseen(stamps: Option<&ChangeTicks>, rows: Range<usize>, ticks: SystemTicks<'_>) -> usize {
    match (stamps, ticks.missed) {
        (None, _) => rows.start,
        (Some(stamps), None) => stamps.next_after(rows, ticks.since),
        (_, Some(missed)) if missed.needs_full_scan => rows.start,
        // A missed change has an old tick. Enabling its entity raised the maximum tick of its chunk, so
        // search by chunk and not by row.
        (Some(stamps), Some(_)) => stamps.next_candidate(rows, ticks.since),
    }
}

macro_rules! change_filter {
    ($name:ident) => {
        // SAFETY: `TERM` states what it requires and reads.
        unsafe impl<T: Target + ?Sized> QueryFilter for $name<T> {
            const TERM: Term = Term::Changed(T::DATA, Change::$name);
            type Fetch = T::ComponentFetch;
            const DENSE: bool = false;

            #[inline]
            fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
                find::<T>(storage, table)
            }

            #[inline(always)]
            fn matches(fetch: &Self::Fetch, row: Row<'_>, ticks: SystemTicks<'_>) -> bool {
                let watch = Watch::Of(const { T::DATA.ty.id }, Change::$name);
                fetch.has_any(row) && is_unseen(fetch.last(row, Change::$name), watch, row, ticks)
            }

            #[inline(always)]
            fn stamps<'w>(
                fetch: &Self::Fetch,
                table: &'w Table,
                ticks: SystemTicks<'_>,
            ) -> Option<&'w ChangeTicks> {
                fetch
                    .column_stamps(table, Change::$name)
                    .filter(|_| ticks.missed.is_none())
            }

            #[inline(always)]
            fn skip(
                fetch: &Self::Fetch,
                table: &Table,
                rows: Range<usize>,
                ticks: SystemTicks<'_>,
            ) -> usize {
                next_unseen(fetch.column_stamps(table, Change::$name), rows, ticks)
            }
        }
    };
}
change_filter!(Added);
change_filter!(Changed);

// SAFETY: the filter reads only the ticks of inserts, which no job writes.
unsafe impl QueryFilter for Reactive {
    const TERM: Term = Term::Reactive;
    type Fetch = ();
    const DENSE: bool = false;

    fn fetch(_: &Storage, _: &Table) -> Option<()> {
        Some(())
    }

    #[inline]
    fn matches((): &(), row: Row<'_>, ticks: SystemTicks<'_>) -> bool {
        let last = row
            .table
            .rows
            .inserted()
            .map_or(Tick::NEVER, |stamps| stamps.get(row.index));
        is_unseen(last, Watch::Inserts, row, ticks)
    }

    #[inline]
    fn stamps<'w>((): &(), table: &'w Table, ticks: SystemTicks<'_>) -> Option<&'w ChangeTicks> {
        table.rows.inserted().filter(|_| ticks.missed.is_none())
    }

    #[inline]
    fn skip((): &(), table: &Table, rows: Range<usize>, ticks: SystemTicks<'_>) -> usize {
        next_unseen(table.rows.inserted(), rows, ticks)
    }
}

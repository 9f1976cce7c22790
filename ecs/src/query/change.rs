//! The filters on what changed since a system last ran.

use core::marker::PhantomData;

use super::filter::{QueryFilter, SystemTicks, debug_as_type_name};
use super::missed_changes::Missed;
use super::target::{Target, find};
use crate::meta::keyed::keyed;
use crate::meta::term::{Change, Term};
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
            fn stamps<'w>(fetch: &Self::Fetch, table: &'w Table) -> Option<&'w ChangeTicks> {
                fetch.column_stamps(table, Change::$name)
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
        let stamps = row.table.rows.inserted();
        let last = stamps.map_or(Tick::NEVER, |stamps| stamps.get(row.index));
        is_unseen(last, Watch::Inserts, row, ticks)
    }

    #[inline]
    fn stamps<'w>((): &(), table: &'w Table) -> Option<&'w ChangeTicks> {
        table.rows.inserted()
    }
}

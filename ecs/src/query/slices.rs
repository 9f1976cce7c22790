//! Whole columns of a query.

use core::any::TypeId;
use core::slice;

use super::api::Query;
use super::data::QueryData;
use super::filter::QueryFilter;
use crate::meta::entity::Entity;
use crate::storage::fetch::ComponentFetch;
use crate::storage::table::Table;
use crate::storage::ticks::Tick;
use crate::world::component::Component;

/// [`QueryData`] that can be borrowed as whole columns: `Entity`, `&T`, `&mut T`, and `Option`s and
/// tuples of those.
///
/// # Safety
/// Only this crate may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be borrowed as whole columns",
    note = "`slices` and `slices_mut` take `Entity`, `&T`, `&mut T`, and `Option`s and tuples of those"
)]
pub unsafe trait Columns: QueryData {
    /// One table's columns, for [`Query::slices_mut`].
    type Slices<'q>;
    /// One table's columns, for [`Query::slices`].
    type SharedSlices<'q>;

    /// Whether all components are stored in tables, and none is sparse.
    #[doc(hidden)]
    const IN_TABLES: bool;

    /// # Safety
    /// The fetch is for `table`, `IN_TABLES` holds, and the borrows of `TERM` are free for `'q`.
    #[doc(hidden)]
    unsafe fn slices<'q>(fetch: &Self::Fetch, table: &'q Table) -> Self::Slices<'q>;

    /// # Safety
    /// The fetch is for `table`, `IN_TABLES` holds, and nothing writes the columns for `'q`.
    #[doc(hidden)]
    unsafe fn shared_slices<'q>(fetch: &Self::Fetch, table: &'q Table) -> Self::SharedSlices<'q>;
}

// SAFETY: it borrows only the ids.
unsafe impl Columns for Entity {
    type Slices<'q> = &'q [Self];
    type SharedSlices<'q> = &'q [Self];
    const IN_TABLES: bool = true;

    unsafe fn slices<'q>((): &(), table: &'q Table) -> &'q [Self] {
        table.rows.entities()
    }

    unsafe fn shared_slices<'q>((): &(), table: &'q Table) -> &'q [Self] {
        table.rows.entities()
    }
}

fn column<T: Component>(table: &Table) -> *mut T {
    table
        .rows
        .column(table.find(TypeId::of::<T>()).expect("the table matches"))
        .data()
        .cast()
}

macro_rules! columns_of {
    ($from_raw_parts:ident $(, $mut:tt)?) => {
        // SAFETY: it borrows what `TERM` states.
        unsafe impl<T: Component> Columns for &$($mut)? T {
            type Slices<'q> = &'q $($mut)? [T];
            type SharedSlices<'q> = &'q [T];
            const IN_TABLES: bool = <T as Component>::ComponentFetch::DENSE;

            unsafe fn slices<'q>(_: &Self::Fetch, table: &'q Table) -> Self::Slices<'q> {
                // SAFETY: the column is aligned and has a value for each row, and the caller holds its
                // borrow for `'q`.
                unsafe { slice::$from_raw_parts(column(table), table.len()) }
            }

            unsafe fn shared_slices<'q>(_: &Self::Fetch, table: &'q Table) -> &'q [T] {
                // SAFETY: the column is aligned and has a value for each row, and the caller bars
                // writes for `'q`.
                unsafe { slice::from_raw_parts(column(table), table.len()) }
            }
        }
    };
}
columns_of!(from_raw_parts);
columns_of!(from_raw_parts_mut, mut);

// SAFETY: it borrows only the columns of `D`, and only in tables that match `D`.
unsafe impl<D: Columns> Columns for Option<D> {
    type Slices<'q> = Option<D::Slices<'q>>;
    type SharedSlices<'q> = Option<D::SharedSlices<'q>>;
    const IN_TABLES: bool = D::IN_TABLES;

    unsafe fn slices<'q>(fetch: &Self::Fetch, table: &'q Table) -> Self::Slices<'q> {
        // SAFETY: the inner fetch is for `table`, and the caller holds the borrows of `D`.
        fetch
            .as_ref()
            .map(|fetch| unsafe { D::slices(fetch, table) })
    }

    unsafe fn shared_slices<'q>(fetch: &Self::Fetch, table: &'q Table) -> Self::SharedSlices<'q> {
        // SAFETY: the inner fetch is for `table`, and the caller bars writes to the columns of `D`.
        fetch
            .as_ref()
            .map(|fetch| unsafe { D::shared_slices(fetch, table) })
    }
}

macro_rules! columns_tuple {
    ($($T:ident $index:tt),*) => {
        // SAFETY: it borrows only the columns of the elements, and `IN_TABLES` asks each of them.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($T: Columns),*> Columns for ($($T,)*) {
            type Slices<'q> = ($($T::Slices<'q>,)*);
            type SharedSlices<'q> = ($($T::SharedSlices<'q>,)*);
            const IN_TABLES: bool = true $(&& $T::IN_TABLES)*;

            unsafe fn slices<'q>(fetch: &Self::Fetch, table: &'q Table) -> Self::Slices<'q> {
                // SAFETY: each fetch is for `table`, and the caller holds the borrows of all elements.
                unsafe { ($($T::slices(&fetch.$index, table),)*) }
            }

            unsafe fn shared_slices<'q>(fetch: &Self::Fetch, table: &'q Table) -> Self::SharedSlices<'q> {
                // SAFETY: each fetch is for `table`, and the caller bars writes to all elements.
                unsafe { ($($T::shared_slices(&fetch.$index, table),)*) }
            }
        }
    };
}
for_tuples!(columns_tuple);

impl<D: Columns, F: QueryFilter> Query<'_, D, F> {
    /// The columns of each table that has matches, with `&[T]` in place of `&mut [T]`.
    ///
    /// With a sparse component, a contract or a change filter it fails at `cargo build`.
    #[doc(alias("chunks", "columns"))]
    pub fn slices(&self) -> impl Iterator<Item = D::SharedSlices<'_>> {
        const { assert_whole_columns(D::IN_TABLES && F::DENSE) };
        // SAFETY: the query holds the borrows for whole tables, and `&self` bars writes.
        self.whole_tables()
            .map(|(table, data, _)| unsafe { D::shared_slices(&data, table) })
    }

    /// The columns of each table that has matches. `&mut [T]` counts as a change to all its rows.
    ///
    /// With a sparse component, a contract or a change filter it fails at `cargo build`.
    pub fn slices_mut(&mut self) -> impl Iterator<Item = D::Slices<'_>> {
        const { assert_whole_columns(D::IN_TABLES && F::DENSE) };
        self.whole_tables().map(|(table, mut data, now)| {
            D::claim(&mut data, table, 0..table.len(), now);
            // SAFETY: the query holds the borrows for whole tables, and gives each once.
            unsafe { D::slices(&data, table) }
        })
    }

    /// The matching tables that are not empty. The caller has checked that all their rows match.
    fn whole_tables(&self) -> impl Iterator<Item = (&Table, D::Fetch, Tick)> {
        let scan = self.scan();
        let tables = (0..).map_while(move |position| scan.table(position));
        tables
            .filter(|(table, _)| table.len() > 0)
            .map(move |(table, (data, _))| (table, *data, scan.ticks().now))
    }
}

#[track_caller]
const fn assert_whole_columns(dense: bool) {
    assert!(
        dense,
        "[ECS13] `slices` gives whole columns, so its query cannot name a sparse component, a contract or a \
         change filter.\nUse `for_each` instead."
    );
}

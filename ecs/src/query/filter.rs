//! The trait of query filters, and the filters on structure.

use core::marker::PhantomData;
use core::ops::Range;

use super::missed_changes::Missed;
use super::target::{Target, find};
use crate::meta::keyed::keyed;
use crate::meta::term::Term;
use crate::storage::Storage;
use crate::storage::fetch::{ComponentFetch, Row};
use crate::storage::table::Table;
use crate::storage::ticks::{ChangeTicks, Tick};

/// The ticks that the change filters and the writes of one run of a system use.
#[derive(Clone, Copy)]
pub struct SystemTicks<'w> {
    /// The tick of the system's last run. Change filters pass what is later.
    pub(crate) since: Tick,
    /// The tick that the system's writes record.
    pub(crate) now: Tick,
    /// Changes from before `since` that the system could not see, if there are any.
    pub(crate) missed: Option<&'w Missed>,
}

impl SystemTicks<'_> {
    /// For a query with no change filter.
    #[inline]
    pub(crate) fn at(now: Tick) -> Self {
        Self {
            since: Tick::NEVER,
            now,
            missed: None,
        }
    }

    /// The first of `rows` that may have a change in `stamps` that the system has not seen, or else
    /// `rows.end`.
    #[inline(always)]
    fn next_unseen(self, stamps: &ChangeTicks, rows: Range<usize>) -> usize {
        match self.missed {
            None => stamps.next_after(rows, self.since),
            Some(missed) if missed.needs_full_scan => rows.start,
            // A missed change has an old tick. Enabling its entity raised the maximum tick of its chunk,
            // so search by chunk and not by row.
            Some(_) => stamps.next_candidate(rows, self.since),
        }
    }
}

/// A condition on the entities of a query: [`With`], [`Without`], [`Added`](crate::Added),
/// [`Changed`](crate::Changed), [`Or`], or a tuple of filters that must all hold.
///
/// # Safety
/// Only this crate may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a query filter",
    label = "not a filter",
    note = "if it is a component, write `With<{Self}>` for the entities that have it, or `Without<{Self}>`",
    note = "a filter is `With<T>`, `Without<T>`, `Added<T>`, `Changed<T>`, `Or<(..)>` or a tuple of filters; several terms go in a tuple, as in `Query<(&A, &B)>`"
)]
pub unsafe trait QueryFilter {
    #[doc(hidden)]
    const TERM: Term;
    #[doc(hidden)]
    type Fetch: Copy + Send + Sync + 'static;
    /// Whether `is_dense` holds for every fetch.
    #[doc(hidden)]
    const DENSE: bool;

    /// `None` if no row of the table matches.
    #[doc(hidden)]
    fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch>;

    /// Whether every row matches.
    #[doc(hidden)]
    #[inline(always)]
    fn is_dense(_: &Self::Fetch) -> bool {
        Self::DENSE
    }

    #[doc(hidden)]
    fn matches(fetch: &Self::Fetch, row: Row<'_>, ticks: SystemTicks<'_>) -> bool;

    /// Change ticks in which every matching row has a change that the system has not seen, if the filter
    /// has such. They are searched in place of testing each row.
    #[doc(hidden)]
    #[inline(always)]
    fn stamps<'w>(_: &Self::Fetch, _: &'w Table) -> Option<&'w ChangeTicks> {
        None
    }

    /// The first of `rows` that may match, or else `rows.end`.
    #[doc(hidden)]
    #[inline(always)]
    fn skip(
        fetch: &Self::Fetch,
        table: &Table,
        rows: Range<usize>,
        ticks: SystemTicks<'_>,
    ) -> usize {
        match Self::stamps(fetch, table) {
            Some(stamps) => ticks.next_unseen(stamps, rows),
            None => rows.start,
        }
    }
}

/// A filter for entities that have the component `T`, or an implementer of the contract `T`.
pub struct With<T: ?Sized>(PhantomData<fn(&T)>);

// SAFETY: `TERM` states what it requires.
unsafe impl<T: Target + ?Sized> QueryFilter for With<T> {
    const TERM: Term = Term::With(T::DATA);
    type Fetch = T::ComponentFetch;
    const DENSE: bool = T::ComponentFetch::DENSE;

    #[inline]
    fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
        find::<T>(storage, table)
    }

    #[inline(always)]
    fn is_dense(fetch: &Self::Fetch) -> bool {
        fetch.is_dense()
    }

    #[inline(always)]
    fn matches(fetch: &Self::Fetch, row: Row<'_>, _: SystemTicks<'_>) -> bool {
        fetch.has_any(row)
    }
}

/// A filter for entities that lack the component `T`, or any implementer of the contract `T`.
#[doc(alias("Not"))]
pub struct Without<T: ?Sized>(PhantomData<fn(&T)>);

// SAFETY: `TERM` states what it forbids.
unsafe impl<T: Target + ?Sized> QueryFilter for Without<T> {
    const TERM: Term = Term::Without(T::DATA);
    type Fetch = Option<T::ComponentFetch>;
    const DENSE: bool = T::ComponentFetch::DENSE;

    #[inline]
    fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
        let fetch = find::<T>(storage, table);
        fetch.is_none_or(|fetch| !fetch.is_dense()).then_some(fetch)
    }

    #[inline(always)]
    fn is_dense(fetch: &Self::Fetch) -> bool {
        Self::DENSE || fetch.is_none()
    }

    #[inline(always)]
    fn matches(fetch: &Self::Fetch, row: Row<'_>, _: SystemTicks<'_>) -> bool {
        Self::DENSE || fetch.is_none_or(|fetch| !fetch.has_any(row))
    }
}

/// A filter for entities that pass any of a tuple of filters.
pub struct Or<T>(PhantomData<fn(&T)>);

keyed!("ecs": With<T: ?Sized>, Without<T: ?Sized>, Or<T>);

/// Implements `Debug` for filter types, with no bound on their parameter.
macro_rules! debug_as_type_name {
    ($($name:ident<T $(: ?$Sized:ident)?>),*) => {$(
        impl<T $(: ?$Sized)?> core::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}<{}>", stringify!($name), core::any::type_name::<T>())
            }
        }
    )*};
}
pub(super) use debug_as_type_name;

debug_as_type_name!(With<T: ?Sized>, Without<T: ?Sized>, Or<T>);

macro_rules! filter_tuple {
    ($($T:ident $index:tt),*) => {
        // SAFETY: `TERM` lists the term of each element, and a row matches only if all of them do.
        #[allow(unused, reason = "the empty tuple")]
        unsafe impl<$($T: QueryFilter),*> QueryFilter for ($($T,)*) {
            const TERM: Term = Term::All(&[$($T::TERM),*]);
            type Fetch = ($($T::Fetch,)*);
            const DENSE: bool = true $(&& $T::DENSE)*;

            #[inline]
            fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
                Some(($($T::fetch(storage, table)?,)*))
            }

            #[inline(always)]
            fn is_dense(fetch: &Self::Fetch) -> bool {
                true $(&& $T::is_dense(&fetch.$index))*
            }

            #[inline(always)]
            fn matches(fetch: &Self::Fetch, row: Row<'_>, ticks: SystemTicks<'_>) -> bool {
                true $(&& $T::matches(&fetch.$index, row, ticks))*
            }

            #[inline(always)]
            fn stamps<'w>(fetch: &Self::Fetch, table: &'w Table) -> Option<&'w ChangeTicks> {
                None $(.or($T::stamps(&fetch.$index, table)))*
            }

            #[inline(always)]
            fn skip(fetch: &Self::Fetch, table: &Table, mut rows: Range<usize>, ticks: SystemTicks<'_>) -> usize {
                $(rows.start = $T::skip(&fetch.$index, table, rows.start..rows.end, ticks);)*
                rows.start
            }
        }

        // SAFETY: `TERM` lists the term of each element, and a row matches only if one of them does.
        #[allow(unused, reason = "the empty tuple")]
        unsafe impl<$($T: QueryFilter),*> QueryFilter for Or<($($T,)*)> {
            const TERM: Term = Term::Any(&[$($T::TERM),*]);
            type Fetch = ($(Option<$T::Fetch>,)*);
            const DENSE: bool = true $(&& $T::DENSE)*;

            #[inline]
            fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
                let fetch = ($($T::fetch(storage, table),)*);
                (false $(|| fetch.$index.is_some())*).then_some(fetch)
            }

            #[inline(always)]
            fn is_dense(fetch: &Self::Fetch) -> bool {
                Self::DENSE $(|| fetch.$index.as_ref().is_some_and($T::is_dense))*
            }

            #[inline(always)]
            fn matches(fetch: &Self::Fetch, row: Row<'_>, ticks: SystemTicks<'_>) -> bool {
                Self::DENSE $(|| fetch.$index.as_ref().is_some_and(|fetch| $T::matches(fetch, row, ticks)))*
            }

            #[inline(always)]
            fn skip(fetch: &Self::Fetch, table: &Table, mut rows: Range<usize>, ticks: SystemTicks<'_>) -> usize {
                // Each search passes over what an earlier one found, so a window keeps the total linear.
                const WINDOW: usize = 512;
                loop {
                    let limit = rows.end.min(rows.start + WINDOW);
                    let mut first = limit;
                    $(if let Some(fetch) = &fetch.$index {
                        first = $T::skip(fetch, table, rows.start..first, ticks);
                    })*
                    if first < limit || limit == rows.end {
                        return first;
                    }
                    rows.start = limit;
                }
            }
        }
    };
}
for_tuples!(filter_tuple);

//! The trait of query terms, and its tuples.

use core::ops::Range;

use super::refused::{Once, Then};
use crate::meta::term::Term;
use crate::storage::fetch::{Member, Row};
use crate::storage::table::Table;
use crate::storage::ticks::Tick;
use crate::storage::{ComponentId, Storage};

/// What a query yields for each entity.
///
/// The terms are [`Entity`](crate::Entity), `&T`, `&mut T`, [`Mut<T>`](crate::Mut), `Option` of a term,
/// [`Has<T>`](crate::Has), [`Each`](crate::Each), tuples of terms, and structs with
/// `#[derive(QueryData)]`.
///
/// # Safety
/// Only this crate's macros may implement it.
#[doc(alias = "WorldQuery")]
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a query term",
    label = "not a query term",
    note = "if it is a component, write `&{Self}` to read it, or `&mut {Self}` to write it",
    note = "the other terms are `Entity`, `Mut<T>`, `Has<T>`, `Each<&dyn C>`, structs that derive `QueryData`, and `Option`s and tuples of terms"
)]
pub unsafe trait QueryData {
    /// What the query yields when it is borrowed mutably for `'w`.
    type Item<'w>;
    /// What it yields when it is shared for `'q`. Terms that only read last for the world's `'w`.
    type View<'w, 'q>;

    /// The item in the shape of `Self`, as a parameter or a field has it.
    #[doc(hidden)]
    type Arg<'w>;
    #[doc(hidden)]
    const TERM: Term;
    /// Whether any term writes. The compiler can resolve this type only if every term is valid.
    #[doc(hidden)]
    type Borrows: Borrows;
    /// Where one table has the data. It stays valid while the storage's version does.
    #[doc(hidden)]
    type Fetch: Copy + Send + Sync + 'static;
    /// Whether `is_dense` holds for every fetch.
    #[doc(hidden)]
    const DENSE: bool;

    /// `None` if no row of the table matches.
    #[doc(hidden)]
    fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch>;

    /// Whether every row matches, once.
    #[doc(hidden)]
    #[inline(always)]
    fn is_dense(_: &Self::Fetch) -> bool {
        Self::DENSE
    }

    /// How many implementers of the bare contract a row may have, if there is one.
    #[doc(hidden)]
    #[inline(always)]
    fn members(_: &Self::Fetch, _: &Table) -> Option<usize> {
        None
    }

    /// Which implementer of the bare contract a component is.
    #[doc(hidden)]
    #[inline(always)]
    fn member_for(_: &Self::Fetch, _: &Table, _: ComponentId) -> Option<Member> {
        None
    }

    #[doc(hidden)]
    #[inline(always)]
    fn matches(_: &Self::Fetch, _: Row<'_>) -> bool {
        true
    }

    /// Marks these rows of a dense fetch as changed, all at once, so that `item` need not.
    #[doc(hidden)]
    #[inline(always)]
    fn claim(_: &mut Self::Fetch, _: &Table, _: Range<usize>, _: Tick) {}

    /// # Safety
    /// The row matches, the fetch is current and for its table, and the borrows of `TERM` are free for
    /// `'w`.
    #[doc(hidden)]
    unsafe fn item<'w>(fetch: &Self::Fetch, row: Row<'w>, now: Tick) -> Self::Item<'w>;

    /// # Safety
    /// The row matches, and the fetch is current and for its table. Nothing writes what `TERM` reads
    /// for `'w`, or what it writes for `'q`.
    #[doc(hidden)]
    unsafe fn view<'w, 'q>(fetch: &Self::Fetch, row: Row<'w>) -> Self::View<'w, 'q>;

    #[doc(hidden)]
    fn arg<'w>(item: Self::Item<'w>) -> Self::Arg<'w>;
}

/// [`QueryData`] that only reads, as [`World::query`](crate::World::query) needs.
pub trait ReadOnlyQueryData: QueryData<Borrows = Reads> {}

impl<D: QueryData<Borrows: OnlyReads<D>>> ReadOnlyQueryData for D {}

/// The [`Borrows`] of terms `D` that only read. As a bound of its own, it keeps the advice for terms that
/// write away from types that are no terms.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{D}` writes, but this query has the world only by `&`",
    label = "needs `&mut World`",
    note = "use `query_mut` or `query_filtered_mut`"
)]
pub trait OnlyReads<D>: Then<D, Output = D> + Then<D, Output: QueryData<Borrows = Reads>> {}

#[diagnostic::do_not_recommend]
impl<D: QueryData<Borrows = Reads>> OnlyReads<D> for Reads {}

/// Whether a field of a struct that derives `QueryData` writes. It compiles only for a term.
pub const fn writes<D: QueryData>() -> bool {
    D::Borrows::WRITES
}

/// Whether any term writes, as a type.
pub trait Borrows {
    /// Whether any term writes.
    const WRITES: bool;
    /// The `Borrows` of two sets of terms together.
    type With<B: Borrows>: Borrows;
    /// `R` for `Reads`, and `W` for `Writes`.
    type Pick<R, W>;

    /// Calls `reads` for `Reads`, and `writes` for `Writes`.
    fn pick<R, W>(reads: impl FnOnce() -> R, writes: impl FnOnce() -> W) -> Self::Pick<R, W>;
}

/// The type behind `Reads` and `Writes`.
pub enum Borrowing<const WRITES: bool> {}

/// No term writes.
pub type Reads = Borrowing<false>;

/// Some term writes.
pub type Writes = Borrowing<true>;

impl Borrows for Reads {
    const WRITES: bool = false;
    type With<B: Borrows> = B;
    type Pick<R, W> = R;

    #[inline(always)]
    fn pick<R, W>(reads: impl FnOnce() -> R, _: impl FnOnce() -> W) -> R {
        reads()
    }
}

impl Borrows for Writes {
    const WRITES: bool = true;
    type With<B: Borrows> = Once<B, Self>;
    type Pick<R, W> = W;

    #[inline(always)]
    fn pick<R, W>(_: impl FnOnce() -> R, writes: impl FnOnce() -> W) -> W {
        writes()
    }
}

macro_rules! borrows_of {
    () => { Reads };
    ($first:ident $($rest:ident)*) => { <$first::Borrows as Borrows>::With<borrows_of!($($rest)*)> };
}

macro_rules! data_tuple {
    ($($T:ident $index:tt),*) => {
        // SAFETY: `TERM` lists the term of each element, and each method only calls those of the
        // elements.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($T: QueryData),*> QueryData for ($($T,)*) {
            type Item<'w> = ($($T::Item<'w>,)*);
            type View<'w, 'q> = ($($T::View<'w, 'q>,)*);
            type Arg<'w> = ($($T::Arg<'w>,)*);
            const TERM: Term = Term::All(&[$($T::TERM),*]);
            type Borrows = borrows_of!($($T)*);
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
            fn members(fetch: &Self::Fetch, table: &Table) -> Option<usize> {
                None $(.or($T::members(&fetch.$index, table)))*
            }

            #[inline]
            fn member_for(fetch: &Self::Fetch, table: &Table, component: ComponentId) -> Option<Member> {
                None $(.or($T::member_for(&fetch.$index, table, component)))*
            }

            #[inline(always)]
            fn matches(fetch: &Self::Fetch, row: Row<'_>) -> bool {
                true $(&& $T::matches(&fetch.$index, row))*
            }

            #[inline(always)]
            fn claim(fetch: &mut Self::Fetch, table: &Table, rows: Range<usize>, now: Tick) {
                $($T::claim(&mut fetch.$index, table, rows.start..rows.end, now);)*
            }

            #[inline(always)]
            unsafe fn item<'w>(fetch: &Self::Fetch, row: Row<'w>, now: Tick) -> Self::Item<'w> {
                // SAFETY: the caller gives a matching row with its current fetch, and holds the borrows of
                // `TERM`. All of that holds for each element too.
                unsafe { ($($T::item(&fetch.$index, row, now),)*) }
            }

            #[inline(always)]
            unsafe fn view<'w, 'q>(fetch: &Self::Fetch, row: Row<'w>) -> Self::View<'w, 'q> {
                // SAFETY: the caller gives a matching row with its current fetch, and bars writes to what
                // `TERM` names. All of that holds for each element too.
                unsafe { ($($T::view(&fetch.$index, row),)*) }
            }

            #[inline(always)]
            fn arg<'w>(item: Self::Item<'w>) -> Self::Arg<'w> {
                ($($T::arg(item.$index),)*)
            }
        }
    };
}
for_tuples!(data_tuple);

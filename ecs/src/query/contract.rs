//! Contracts, and the term that yields all of an entity's implementers.

use core::fmt;
use core::marker::PhantomData;

use super::data::{QueryData, Reads, Writes};
use super::refused::Once;
use super::target::{Exact, Target, find};
use super::terms::arg_is_item;
use crate::meta::keyed::keyed;
use crate::meta::term::{Change, Mode, Term};
use crate::meta::type_info::Casts;
use crate::storage::Storage;
use crate::storage::fetch::{ComponentFetch, InImplementers, Member, Row};
use crate::storage::table::Table;
use crate::storage::ticks::Tick;

/// `dyn C`, for a trait `C` with [`#[contract]`](macro@crate::contract).
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a contract",
    label = "not a contract",
    note = "write `#[contract]` on the trait"
)]
pub unsafe trait Contract: Target<ComponentFetch = InImplementers> {}

// SAFETY: `Exact<C>` has the data and the fetch of `C`, which is a contract.
#[diagnostic::do_not_recommend]
unsafe impl<C: Contract + ?Sized + 'static> Contract for Exact<C> {}

/// A contract that `T` implements, with all that it extends.
///
/// # Safety
/// Each cast turns the address of a `T` into a pointer to the contract beside it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{T}` says that it implements `{Self}`, but it does not",
    note = "the trait needs `#[contract]`, and `{T}` needs an `impl` of it and of each contract that it extends"
)]
pub unsafe trait ImplementedBy<T> {
    /// The casts from `T` to this contract and to each that it extends.
    const CASTS: Casts;
}

/// What `#[contract]` implements. It cannot implement [`ImplementedBy`] itself, since
/// `#[diagnostic::..]` does not resolve under `no_implicit_prelude`.
///
/// # Safety
/// Each cast turns the address of a `T` into a pointer to the contract beside it.
pub unsafe trait CastsFrom<T> {
    /// The casts from `T` to this contract and to each that it extends.
    const CASTS: Casts;
}

#[diagnostic::do_not_recommend]
// SAFETY: both traits make the same promise.
unsafe impl<T, C: CastsFrom<T> + ?Sized> ImplementedBy<T> for C {
    const CASTS: Casts = <C as CastsFrom<T>>::CASTS;
}

/// A query term for all the implementers of a contract on one entity: `Each<&dyn C>` or
/// `Each<&mut dyn C>`.
///
/// It matches entities that have any, and is an iterator over them, in the order of their names.
#[doc(alias("trait query", "ReadTraits", "WriteTraits"))]
pub struct Each<R> {
    /// Invariant: the borrows of `R` are held for the members from `next` on, and the row's
    /// references live as long as `R` does.
    row: Row<'static>,
    fetch: InImplementers,
    next: usize,
    now: Tick,
    borrow: PhantomData<R>,
}

keyed!("ecs": Each<R>);

impl<R> Each<R> {
    /// # Safety
    /// `fetch` is current and for the table of `row`. For as long as `R` lives, the row's references
    /// are valid, and the borrows of `R` are free for the members from `next` on.
    #[inline]
    unsafe fn new(fetch: InImplementers, row: Row<'_>, next: usize, now: Tick) -> Self {
        // SAFETY: only the lifetime changes, and the row is not used past that of `R`.
        let row = unsafe { core::mem::transmute::<Row<'_>, Row<'static>>(row) };
        Self {
            row,
            fetch,
            next,
            now,
            borrow: PhantomData,
        }
    }

    fn remaining(&self) -> impl Iterator<Item = Row<'static>> {
        let members = self.next..self.fetch.all(self.row.table).len();
        members
            .map(|member| Row {
                member: Member(member),
                ..self.row
            })
            .filter(|row| self.fetch.has(*row))
    }

    #[inline]
    fn advance(&mut self) -> Option<Row<'static>> {
        let row = self.remaining().next()?;
        self.next = row.member.0 + 1;
        Some(row)
    }
}

impl<C: ?Sized> Each<&mut C> {
    /// The implementers that were not yet yielded.
    pub fn iter_mut(&mut self) -> Each<&mut C> {
        // SAFETY: the new iterator takes over the borrows of `self` while `&mut self` lasts.
        unsafe { Each::new(self.fetch, self.row, self.next, self.now) }
    }
}

macro_rules! each {
    ($mode:ident, $borrows:ident, $view:lifetime of $w:lifetime $q:lifetime $(, $mut:tt)?) => {
        impl<C: ?Sized> Each<&$($mut)? C> {
            /// The implementers that were not yet yielded.
            pub fn iter(&self) -> Each<&C> {
                // SAFETY: the new iterator only reads what `self` has borrowed, while `&self` lasts.
                unsafe { Each::new(self.fetch, self.row, self.next, self.now) }
            }
        }

        impl<'a, C: ?Sized> IntoIterator for &'a Each<&$($mut)? C> {
            type Item = &'a C;
            type IntoIter = Each<&'a C>;

            fn into_iter(self) -> Each<&'a C> {
                self.iter()
            }
        }

        impl<'w, C: ?Sized> Iterator for Each<&'w $($mut)? C> {
            type Item = &'w $($mut)? C;

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                let row = self.advance()?;
                if Mode::$mode == Mode::Write && let Some((stamps, index)) = self.fetch.stamps(row, Change::Changed) {
                    stamps.set(index, self.now, row.storage.writers());
                }
                // SAFETY: `self` holds the borrow of this member, and `advance` gives each member once.
                Some(unsafe { &$($mut)? *self.fetch.object::<C>(row) })
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                let len = self.remaining().count();
                (len, Some(len))
            }
        }

        impl<C: ?Sized> ExactSizeIterator for Each<&$($mut)? C> {}

        // SAFETY: `TERM` states the borrow.
        unsafe impl<C: Contract + ?Sized> QueryData for Each<&$($mut)? C> {
            type Item<'w> = Each<&'w $($mut)? C::Short<'w>>;
            type View<$w, $q> = Each<&$view C::Short<$view>>;
            const TERM: Term = Term::Each(C::DATA, Mode::$mode);
            type Borrows = Once<C::ComponentFetch, $borrows>;
            type Fetch = InImplementers;
            const DENSE: bool = false;
            arg_is_item!();

            fn fetch(storage: &Storage, table: &Table) -> Option<InImplementers> {
                find::<C>(storage, table)
            }

            #[inline]
            fn matches(fetch: &InImplementers, row: Row<'_>) -> bool {
                fetch.has_any(row)
            }

            #[inline]
            unsafe fn item<'w>(fetch: &InImplementers, row: Row<'w>, now: Tick) -> Self::Item<'w> {
                // SAFETY: the caller gives a current fetch for the row, and holds the borrows of all
                // its implementers for `'w`.
                unsafe { Each::new(*fetch, row, 0, now) }
            }

            #[inline]
            unsafe fn view<'w, 'q>(fetch: &InImplementers, row: Row<'w>) -> Self::View<'w, 'q> {
                // SAFETY: the caller gives a current fetch for the row, and bars writes to its
                // implementers while the view lives.
                unsafe { Each::new(*fetch, row, 0, Tick::NEVER) }
            }
        }
    };
}
each!(Read, Reads, 'w of 'w 'q);
each!(Write, Writes, 'q of 'w 'q, mut);

impl<R> fmt::Debug for Each<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Each")
            .field("len", &self.remaining().count())
            .finish()
    }
}

//! The terms `Entity`, `&T`, `&mut T`, `Mut`, `Option` and `Has`.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut, Not, Range};

use super::data::{QueryData, Reads, Writes};
use super::refused::Once;
use super::target::{Target, find};
use crate::meta::entity::Entity;
use crate::meta::key::{Argument, Form, Type};
use crate::meta::keyed::{Keyed, keyed};
use crate::meta::term::{Change, Mode, Term};
use crate::storage::fetch::{ComponentFetch, Member, Row};
use crate::storage::table::Table;
use crate::storage::ticks::{ChangeTicks, Tick, Writers};
use crate::storage::{ComponentId, Storage};

/// The `arg` of a term whose item has its shape already.
macro_rules! arg_is_item {
    () => {
        type Arg<'w> = Self::Item<'w>;

        #[inline(always)]
        fn arg<'w>(item: Self::Item<'w>) -> Self::Arg<'w> {
            item
        }
    };
}
pub(super) use arg_is_item;

/// The items that `&T`, `&mut T` and `Mut<T>` have in common. `$keep` turns a `ComponentFetch` into the
/// term's `Fetch`, and `$place` turns it back.
macro_rules! borrow_of {
    ($T:ident, Write) => {
        borrow_of!($T, Write, $T::ComponentFetch, |fetch| fetch, |fetch| *fetch);
    };
    ($T:ident, $mode:ident, $Fetch:ty, |$found:ident| $keep:expr, |$fetch:ident| $place:expr) => {
        const TERM: Term = Term::Borrow($T::DATA, Mode::$mode);
        type Fetch = $Fetch;
        const DENSE: bool = $T::ComponentFetch::DENSE;
        arg_is_item!();

        #[inline]
        fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
            let $found = find::<$T>(storage, table)?;
            Some($keep)
        }

        #[inline(always)]
        fn is_dense($fetch: &Self::Fetch) -> bool {
            $place.is_dense()
        }

        #[inline(always)]
        fn members($fetch: &Self::Fetch, table: &Table) -> Option<usize> {
            $place.members(table)
        }

        #[inline]
        fn member_for(
            $fetch: &Self::Fetch,
            table: &Table,
            component: ComponentId,
        ) -> Option<Member> {
            $place.member_for(table, component)
        }

        #[inline(always)]
        fn matches($fetch: &Self::Fetch, row: Row<'_>) -> bool {
            $place.has(row)
        }

        #[inline(always)]
        unsafe fn view<'w, 'q>($fetch: &Self::Fetch, row: Row<'w>) -> Self::View<'w, 'q> {
            // SAFETY: the caller gives a matching row with its current fetch, and bars writes while the
            // view lives.
            unsafe { &*$T::pointer(&$place, row) }
        }
    };
}

// SAFETY: it borrows nothing.
unsafe impl QueryData for Entity {
    type Item<'w> = Self;
    type View<'w, 'q> = Self;
    const TERM: Term = Term::Entity;
    type Borrows = Reads;
    type Fetch = ();
    const DENSE: bool = true;
    arg_is_item!();

    #[inline]
    fn fetch(_: &Storage, _: &Table) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    unsafe fn item<'w>((): &(), row: Row<'w>, _: Tick) -> Self::Item<'w> {
        row.entity
    }

    #[inline(always)]
    unsafe fn view<'w, 'q>((): &(), row: Row<'w>) -> Self::View<'w, 'q> {
        row.entity
    }
}

// SAFETY: `TERM` states the read.
unsafe impl<T: Target + ?Sized> QueryData for &T {
    type Item<'w> = &'w T::Short<'w>;
    type View<'w, 'q> = &'w T::Short<'w>;
    type Borrows = Once<T::ComponentFetch, Reads>;
    borrow_of!(
        T,
        Read,
        <T::ComponentFetch as ComponentFetch>::ForReading,
        |fetch| fetch.for_reading(),
        |fetch| T::ComponentFetch::of_reader(*fetch)
    );

    #[inline(always)]
    unsafe fn item<'w>(fetch: &Self::Fetch, row: Row<'w>, _: Tick) -> Self::Item<'w> {
        // SAFETY: the caller gives a matching row with its current fetch, and bars writes for `'w`.
        unsafe { &*T::pointer(&T::ComponentFetch::of_reader(*fetch), row) }
    }
}

// SAFETY: `TERM` states the write.
unsafe impl<T: Target + ?Sized> QueryData for &mut T {
    type Item<'w> = &'w mut T::Short<'w>;
    type View<'w, 'q> = &'q T::Short<'q>;
    type Borrows = Once<T::ComponentFetch, Writes>;
    borrow_of!(T, Write);

    #[inline(always)]
    fn claim(fetch: &mut Self::Fetch, table: &Table, rows: Range<usize>, now: Tick) {
        fetch.claim(table, rows, now);
    }

    #[inline(always)]
    unsafe fn item<'w>(fetch: &Self::Fetch, row: Row<'w>, now: Tick) -> Self::Item<'w> {
        if let Some((stamps, index)) = fetch.stamps(row, Change::Changed) {
            stamps.set(index, now, row.storage.writers());
        }
        // SAFETY: the caller gives a matching row with its current fetch, and bars other borrows of the
        // value for `'w`.
        unsafe { &mut *T::pointer(fetch, row) }
    }
}

/// A query term like `&mut T`, which counts as a change only when it is written through.
pub struct Mut<'w, T: ?Sized> {
    value: &'w mut T,
    stamp: Option<(&'w ChangeTicks, usize)>,
    now: Tick,
    writers: Writers,
}

// SAFETY: `TYPE` is made from `Self`, with the key of `T` as its argument.
unsafe impl<T: Keyed + ?Sized> Keyed for Mut<'static, T> {
    const TYPE: &'static Type =
        &Type::new::<Self>("ecs", "Mut", "", Form::Named, &[Argument::Type(T::TYPE)]);
}

impl<'w, T: ?Sized> Mut<'w, T> {
    /// Turns this into a plain reference, which counts as a change.
    pub fn into_inner(self) -> &'w mut T {
        self.mark();
        self.value
    }

    /// Writes `value` if it differs from the present one, and tells whether it did. Only then does it
    /// count as a change.
    #[inline]
    pub fn set_if_neq(&mut self, value: T) -> bool
    where
        T: PartialEq + Sized,
    {
        let differs = **self != value;
        if differs {
            **self = value;
        }
        differs
    }

    #[inline(always)]
    fn mark(&self) {
        if let Some((stamps, index)) = self.stamp {
            stamps.set(index, self.now, self.writers);
        }
    }
}

impl<T: ?Sized> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: ?Sized> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.mark();
        self.value
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

// SAFETY: `TERM` states the write.
unsafe impl<T: Target + ?Sized> QueryData for Mut<'_, T> {
    type Item<'w> = Mut<'w, T::Short<'w>>;
    type View<'w, 'q> = &'q T::Short<'q>;
    type Borrows = Once<T::ComponentFetch, Writes>;
    borrow_of!(T, Write);

    #[inline(always)]
    unsafe fn item<'w>(fetch: &Self::Fetch, row: Row<'w>, now: Tick) -> Self::Item<'w> {
        Mut {
            // SAFETY: the caller gives a matching row with its current fetch, and bars other borrows of
            // the value for `'w`.
            value: unsafe { &mut *T::pointer(fetch, row) },
            stamp: fetch.stamps(row, Change::Changed),
            now,
            writers: row.storage.writers(),
        }
    }
}

// SAFETY: `TERM` states the borrows of `D`, which is used only on rows that match it.
unsafe impl<D: QueryData> QueryData for Option<D> {
    type Item<'w> = Option<D::Item<'w>>;
    type View<'w, 'q> = Option<D::View<'w, 'q>>;
    type Arg<'w> = Option<D::Arg<'w>>;
    const TERM: Term = Term::Optional(&D::TERM);
    type Borrows = D::Borrows;
    type Fetch = Option<D::Fetch>;
    const DENSE: bool = true;

    #[inline]
    fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
        Some(D::fetch(storage, table))
    }

    #[inline(always)]
    fn claim(fetch: &mut Self::Fetch, table: &Table, rows: Range<usize>, now: Tick) {
        if let Some(fetch) = fetch
            && D::is_dense(fetch)
        {
            D::claim(fetch, table, rows, now);
        }
    }

    #[inline(always)]
    unsafe fn item<'w>(fetch: &Self::Fetch, row: Row<'w>, now: Tick) -> Self::Item<'w> {
        match fetch {
            // SAFETY: the row matches `D`, and the caller's fetch and borrows are those of `D`.
            Some(fetch) if D::matches(fetch, row) => Some(unsafe { D::item(fetch, row, now) }),
            _ => None,
        }
    }

    #[inline(always)]
    unsafe fn view<'w, 'q>(fetch: &Self::Fetch, row: Row<'w>) -> Self::View<'w, 'q> {
        match fetch {
            // SAFETY: the row matches `D`, and the caller's fetch and borrows are those of `D`.
            Some(fetch) if D::matches(fetch, row) => Some(unsafe { D::view(fetch, row) }),
            _ => None,
        }
    }

    #[inline(always)]
    fn arg<'w>(item: Self::Item<'w>) -> Self::Arg<'w> {
        item.map(D::arg)
    }
}

/// A query term that tells whether the entity has a `T`, and borrows nothing.
///
/// A query yields a `bool` for it. A parameter or a field has this type, which derefs to `bool`.
#[doc(alias("Satisfies"))]
pub struct Has<T: ?Sized>(bool, PhantomData<fn(&T)>);

keyed!("ecs": Has<T: ?Sized>);

impl<T: ?Sized> Has<T> {
    /// Whether the entity has a `T`.
    #[inline(always)]
    pub fn get(self) -> bool {
        self.0
    }
}

impl<T: ?Sized> Clone for Has<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Has<T> {}

impl<T: ?Sized> Deref for Has<T> {
    type Target = bool;

    #[inline(always)]
    fn deref(&self) -> &bool {
        &self.0
    }
}

impl<T: ?Sized> Not for Has<T> {
    type Output = bool;

    fn not(self) -> bool {
        !self.0
    }
}

impl<T: ?Sized> From<Has<T>> for bool {
    fn from(has: Has<T>) -> Self {
        has.0
    }
}

impl<T: ?Sized> fmt::Debug for Has<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

// SAFETY: it borrows nothing.
unsafe impl<T: Target + ?Sized> QueryData for Has<T> {
    type Item<'w> = bool;
    type View<'w, 'q> = bool;
    type Arg<'w> = Self;
    const TERM: Term = Term::Has(T::DATA);
    type Borrows = Once<T::ComponentFetch, Reads>;
    type Fetch = Option<T::ComponentFetch>;
    const DENSE: bool = true;

    #[inline]
    fn fetch(storage: &Storage, table: &Table) -> Option<Self::Fetch> {
        Some(find::<T>(storage, table))
    }

    #[inline(always)]
    unsafe fn item<'w>(fetch: &Self::Fetch, row: Row<'w>, _: Tick) -> Self::Item<'w> {
        fetch.is_some_and(|fetch| fetch.has_any(row))
    }

    #[inline(always)]
    unsafe fn view<'w, 'q>(fetch: &Self::Fetch, row: Row<'w>) -> Self::View<'w, 'q> {
        fetch.is_some_and(|fetch| fetch.has_any(row))
    }

    #[inline(always)]
    fn arg<'w>(item: Self::Item<'w>) -> Self::Arg<'w> {
        Self(item, PhantomData)
    }
}

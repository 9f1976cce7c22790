//! What `&T` can name in a query: a component or a contract.

use core::marker::PhantomData;

use crate::meta::data::Data;
use crate::storage::Storage;
use crate::storage::fetch::{ComponentFetch, Row};
use crate::storage::table::Table;
use crate::world::component::Component;

/// A component, or `dyn C` for a [`#[contract]`](macro@crate::contract) `C`.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a component or a contract",
    label = "not a component",
    note = "write `#[component]` on its definition, or `#[contract]` on the trait",
    note = "if it comes from another crate, wrap it: `#[component] struct Wrapper({Self});`",
    note = "a resource is taken as `Res<{Self}>` or `ResMut<{Self}>`, and a relation as `Links<&{Self}>`"
)]
pub unsafe trait Target {
    #[doc(hidden)]
    const DATA: &'static Data;
    #[doc(hidden)]
    type ComponentFetch: ComponentFetch;
    /// `Self`, with `'w` as the bound of a trait object.
    #[doc(hidden)]
    type Short<'w>: ?Sized + 'w;

    /// The address of the value that `row` has.
    ///
    /// # Safety
    /// `fetch` was found for this type and the table of `row`, is current, and has a value for `row`.
    #[doc(hidden)]
    unsafe fn pointer<'w>(fetch: &Self::ComponentFetch, row: Row<'_>) -> *mut Self::Short<'w>;
}

#[expect(
    clippy::needless_maybe_sized,
    reason = "a trait that is no contract would get a second error, about its size"
)]
// SAFETY: `Component` guarantees that its `DATA` and its fetch describe `T`.
unsafe impl<T: Component + ?Sized> Target for T {
    #[doc(hidden)]
    const DATA: &'static Data = <T as Component>::DATA;
    #[doc(hidden)]
    type ComponentFetch = <T as Component>::ComponentFetch;
    #[doc(hidden)]
    type Short<'w> = T;

    #[doc(hidden)]
    #[inline(always)]
    unsafe fn pointer<'w>(fetch: &Self::ComponentFetch, row: Row<'_>) -> *mut Self::Short<'w> {
        // SAFETY: the caller gives a current fetch for `T` that has a value for `row`.
        let pointer = unsafe { fetch.address(row, size_of::<T>()) }.cast::<T>();
        // SAFETY: a live value is never at address 0. Saying so spares `Option<&T>` a test.
        unsafe { core::hint::assert_unchecked(!pointer.is_null()) };
        pointer
    }
}

/// What the macros put in place of a generic type that may be a contract. A term then gives a `&T`, since
/// generic code cannot know that a `&T::Short` is one.
pub struct Exact<T: ?Sized>(PhantomData<T>);

// SAFETY: the data and the fetch are those of `T`. Every implementer of a contract is `'static`, so its
// trait object may have that bound.
#[diagnostic::do_not_recommend]
unsafe impl<T: Target + ?Sized + 'static> Target for Exact<T> {
    const DATA: &'static Data = T::DATA;
    type ComponentFetch = T::ComponentFetch;
    type Short<'w> = T;

    #[inline(always)]
    unsafe fn pointer<'w>(fetch: &Self::ComponentFetch, row: Row<'_>) -> *mut Self::Short<'w> {
        // SAFETY: the caller's fetch is one of `T`, is current, and has a value for `row`.
        let pointer: *mut T::Short<'static> = unsafe { T::pointer(fetch, row) };
        // SAFETY: `T` is `'static`, so `T::Short<'static>` is `T`.
        unsafe { core::mem::transmute_copy(&pointer) }
    }
}

#[inline]
pub(super) fn find<T: Target + ?Sized>(
    storage: &Storage,
    table: &Table,
) -> Option<T::ComponentFetch> {
    T::ComponentFetch::find(storage, table, const { T::DATA.ty.id })
}

//! The cache of a query, with its type erased.
//!
//! A field whose type is a projection, such as `D::Fetch`, makes a struct invariant in `D`. Without one,
//! `Query<'a, &'b T>` shortens to `Query<'c, &'c T>`, which is what an alias with one lifetime means.
//! The cache keeps its type through that: terms are made of [`Keyed`](crate::Keyed) types, and none of those
//! has a `for<'a>`, so two are subtypes only if they are equal but for lifetimes.

use core::any::Any;
use core::marker::PhantomData;
use core::ptr;

/// Names the types `T`, and holds no value of them.
pub(crate) type Covariant<T> = PhantomData<fn() -> T>;

/// A cache that a system or a world keeps.
#[derive(Clone, Copy)]
pub(crate) struct ErasedCache<'w>(pub(crate) &'w (dyn Any + Send + Sync));

impl<'w> ErasedCache<'w> {
    /// # Safety
    /// The cache is a `T`.
    #[inline(always)]
    pub(crate) unsafe fn get<T: Any>(self) -> &'w T {
        debug_assert!(self.0.is::<T>());
        // SAFETY: the caller guarantees that the cache is a `T`.
        unsafe { &*ptr::from_ref(self.0).cast() }
    }
}

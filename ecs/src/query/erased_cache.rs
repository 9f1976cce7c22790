//! The cache of a query, with its type erased.
//!
//! A field whose type is a projection, such as `D::Fetch`, makes a struct invariant in `D`. Without one,
//! `Query<'a, &'b T>` shortens to `Query<'c, &'c T>`, which is what an alias with one lifetime means.
//! The cache keeps its type through that: terms are made of [`Keyed`](crate::Keyed) types, and none of those
//! has a `for<'a>`, so two are subtypes only if they are equal but for lifetimes.

use core::any::Any;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ptr;
use std::sync::Arc;

/// Names the types `T`, and holds no value of them.
pub(crate) type Covariant<T> = PhantomData<fn() -> T>;

/// A cache that a system keeps, or one for the host.
pub(crate) enum ErasedCache<'w> {
    Borrowed(&'w (dyn Any + Send + Sync)),
    Owned(SharedCache),
}

/// A share in a cache. It has no lifetime, so its `Drop` does not make the borrows of a query last longer.
pub(crate) struct SharedCache(ManuallyDrop<Arc<dyn Any + Send + Sync>>);

/// An `Arc` that is dropped in place passes its address on. That keeps a whole iterator out of registers,
/// so it is moved out first.
impl Drop for SharedCache {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the cache is not used again.
        drop(unsafe { ManuallyDrop::take(&mut self.0) });
    }
}

impl ErasedCache<'_> {
    #[inline(always)]
    pub(crate) fn owned(cache: Arc<dyn Any + Send + Sync>) -> Self {
        Self::Owned(SharedCache(ManuallyDrop::new(cache)))
    }

    /// # Safety
    /// The cache is a `T`.
    #[inline(always)]
    pub(crate) unsafe fn get<T: Any>(&self) -> &T {
        let cache = match self {
            Self::Borrowed(cache) => *cache,
            Self::Owned(cache) => &**cache.0,
        };
        debug_assert!(cache.is::<T>());
        // SAFETY: the caller guarantees that the cache is a `T`, and `&self` keeps it alive.
        unsafe { &*ptr::from_ref(cache).cast() }
    }
}

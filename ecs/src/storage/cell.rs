//! Interior mutability whose borrows the plan has already checked.

use core::cell::UnsafeCell;

/// A value that is reached through `&`, by whoever the plan gives it to.
#[derive(Default)]
pub(crate) struct PlanCell<T: ?Sized>(UnsafeCell<T>);

// SAFETY: it acts as a read-write lock whose locking is the callers' promise.
unsafe impl<T: ?Sized + Send + Sync> Sync for PlanCell<T> {}

impl<T> PlanCell<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }
}

impl<T: ?Sized> PlanCell<T> {
    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    #[inline]
    pub(crate) fn as_ptr(&self) -> *mut T {
        self.0.get()
    }

    /// # Safety
    /// Nothing writes the value while the result is in use.
    #[inline]
    pub(crate) unsafe fn read(&self) -> &T {
        // SAFETY: the caller guarantees that nothing writes the value while this borrow lasts.
        unsafe { &*self.0.get() }
    }

    /// # Safety
    /// Nothing else uses the value while the result is in use.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "the purpose of this type")]
    pub(crate) unsafe fn write(&self) -> &mut T {
        // SAFETY: the caller guarantees that nothing else uses the value while this borrow lasts.
        unsafe { &mut *self.0.get() }
    }
}

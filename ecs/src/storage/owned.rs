//! Passing a value on without copying it.

use core::mem::{self, ManuallyDrop};
use core::ptr;

/// A pointer that owns a value, but not its memory.
///
/// A debug build copies an argument at every call, which overflows the stack for a large component.
/// So a public method wraps its argument once, with [`own!`], and passes this on.
///
/// Invariant: the slot holds a live value, which nothing else reads or drops.
pub(crate) struct Owned<'a, T>(&'a mut ManuallyDrop<T>);

/// Shadows a variable with an [`Owned`] of its value.
macro_rules! own {
    ($value:ident) => {
        let mut slot = core::mem::ManuallyDrop::new($value);
        // SAFETY: the slot was just filled, and no code outside this macro can name it.
        let $value = unsafe { $crate::storage::owned::Owned::new(&mut slot) };
    };
}
pub(crate) use own;

/// Gives `take` the next item, and tells whether there was one. The copies end with this call's frame.
#[inline]
pub(crate) fn with_next<T>(
    items: &mut impl Iterator<Item = T>,
    take: impl FnOnce(Owned<'_, T>),
) -> bool {
    let mut next = ManuallyDrop::new(items.next());
    let Some(item) = &mut *next else {
        return false;
    };
    // SAFETY: a `ManuallyDrop<T>` has the layout of a `T`, and `next` is never used or dropped.
    take(unsafe { Owned::new(&mut *ptr::from_mut(item).cast()) });
    true
}

impl<'a, T> Owned<'a, T> {
    /// # Safety
    /// `slot` holds a live value, and the caller never reads or drops that value again.
    #[inline(always)]
    pub(crate) unsafe fn new(slot: &'a mut ManuallyDrop<T>) -> Self {
        Self(slot)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0
    }

    /// Moves the value to `target`, whose owner it becomes.
    ///
    /// # Safety
    /// `target` is aligned, has room for a `T`, and is not this value's slot.
    #[inline(always)]
    pub(crate) unsafe fn move_to(self, target: *mut T) {
        // SAFETY: the source is live by the invariant, and the caller vouches for the target. `self`
        // is forgotten, so the value has one owner.
        unsafe { ptr::copy_nonoverlapping(ptr::from_ref::<T>(self.0), target, 1) };
        mem::forget(self);
    }

    /// Puts the value in the place of `target`'s, and drops that.
    #[inline(always)]
    pub(crate) fn replace(mut self, target: &mut T) {
        mem::swap(self.get_mut(), target);
    }

    #[inline(always)]
    pub(crate) fn into_inner(self) -> T {
        let value = ptr::from_ref::<T>(self.0);
        mem::forget(self);
        // SAFETY: the value is live by the invariant, its slot is borrowed for `'a`, and its owner
        // was just forgotten.
        unsafe { value.read() }
    }
}

impl<T> Drop for Owned<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: by the invariant the value is live, and nothing else drops it.
        unsafe { ManuallyDrop::drop(self.0) }
    }
}

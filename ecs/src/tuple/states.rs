//! The values of one tuple type, with the type erased.

use core::ptr;

use crate::storage::column::Column;
use crate::storage::copies::Copies;
use crate::storage::value::ValueType;

/// Invariant: `column` has room for `capacity` values, of which it owns the first `len`.
pub(super) struct States {
    column: Column,
    len: usize,
    capacity: usize,
}

impl States {
    pub(super) fn new(ty: &'static ValueType) -> Self {
        Self {
            column: Column::new(ty),
            len: 0,
            capacity: 0,
        }
    }

    /// The address of a value, which is live if `position` is below the length.
    #[inline(always)]
    pub(super) fn at(&self, position: usize) -> *mut u8 {
        self.column.at(position)
    }

    pub(super) fn reserve(&mut self, more: usize) {
        if self.len + more > self.capacity {
            let capacity = (self.len + more).max(2 * self.capacity);
            self.column.resize(capacity);
            self.capacity = capacity;
        }
    }

    /// Adds a value, if `write` gives one, and tells whether it did.
    ///
    /// # Safety
    /// If `write` returns `true`, it has put a value of this type at the address that it got.
    #[inline]
    pub(super) unsafe fn push(&mut self, write: impl FnOnce(*mut u8) -> bool) -> bool {
        self.reserve(1);
        let written = write(self.at(self.len));
        self.len += usize::from(written);
        written
    }

    #[inline]
    pub(super) fn swap(&mut self, lower: usize, higher: usize) {
        assert!(lower < higher && higher < self.len);
        // SAFETY: these are two different live values.
        unsafe { ptr::swap_nonoverlapping(self.at(lower), self.at(higher), self.column.size()) }
    }

    /// Drops the values from `len` on. They are gone even if one of them panics.
    pub(super) fn truncate(&mut self, len: usize) {
        let count = self.len.saturating_sub(len);
        self.len -= count;
        // SAFETY: they were live, and are no longer counted.
        unsafe { self.column.drop_rows(self.len, count) }
    }
}

impl From<Copies> for States {
    fn from(copies: Copies) -> Self {
        Self {
            len: copies.len(),
            capacity: copies.len(),
            column: copies.into_column(),
        }
    }
}

impl Drop for States {
    fn drop(&mut self) {
        self.truncate(0);
    }
}

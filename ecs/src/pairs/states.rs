//! The values of one tuple type, with the type erased.

use core::ops::Range;
use core::ptr;

use crate::meta::type_info::TypeInfo;
use crate::storage::blob_vec::BlobVec;
use crate::storage::column::Column;

/// Invariant: `column` has room for `capacity` values, of which it owns the first `len`.
pub(super) struct States {
    column: Column,
    len: usize,
    capacity: usize,
}

impl States {
    pub(super) fn new(ty: &'static TypeInfo) -> Self {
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

    /// Moves the values of `run` down to `target`, and leaves values that must be dropped behind them.
    #[inline]
    pub(super) fn move_down(&mut self, run: Range<usize>, target: usize) {
        assert!(target < run.start && run.start <= run.end && run.end <= self.len);
        let size = self.column.size();
        // SAFETY: all these values are live. Those with no `Drop` may as well be overwritten.
        unsafe {
            if self.column.ty().drop.is_none() {
                return ptr::copy(self.at(run.start), self.at(target), run.len() * size);
            }
            for (from, to) in run.zip(target..) {
                ptr::swap_nonoverlapping(self.at(from), self.at(to), size);
            }
        }
    }

    /// Drops the values from `len` on. They are gone even if one of them panics.
    pub(super) fn truncate(&mut self, len: usize) {
        let count = self.len.saturating_sub(len);
        self.len -= count;
        // SAFETY: they were live, and are no longer counted.
        unsafe { self.column.drop_rows(self.len, count) }
    }
}

impl From<BlobVec> for States {
    fn from(copies: BlobVec) -> Self {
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

//! A vector of values whose type is erased.

use core::any::TypeId;
use core::mem::{self, ManuallyDrop};
use core::ptr;

use super::column::Column;
use crate::meta::type_info::TypeInfo;

/// Owns erased values: the copies in a snapshot, or the one value of a box.
///
/// Invariant: `len` is at most the column's capacity, and the first `len` values are live.
pub(crate) struct BlobVec {
    column: Column,
    len: usize,
}

impl BlobVec {
    pub(crate) fn new(ty: &'static TypeInfo) -> Self {
        Self::in_column(Column::new(ty), 0)
    }

    /// An empty vector in `column`, with room for exactly `capacity` values.
    pub(super) fn in_column(mut column: Column, capacity: usize) -> Self {
        column.resize(capacity);
        Self { column, len: 0 }
    }

    #[inline]
    pub(super) fn column(&self) -> &Column {
        &self.column
    }

    pub(crate) fn ty(&self) -> &'static TypeInfo {
        self.column.ty()
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn capacity(&self) -> usize {
        self.column.capacity()
    }

    /// The address of a value, which is live if `position` is below the length.
    #[inline(always)]
    pub(crate) fn at(&self, position: usize) -> *mut u8 {
        self.column.at(position)
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        let capacity = self.column.capacity();
        if self.len + more > capacity {
            self.column.resize((self.len + more).max(2 * capacity));
        }
    }

    /// Adds a value, if `write` gives one, and tells whether it did.
    ///
    /// # Safety
    /// If `write` returns `true`, it has put a value of this type at the address that it got.
    #[inline]
    pub(crate) unsafe fn push(&mut self, write: impl FnOnce(*mut u8) -> bool) -> bool {
        self.reserve(1);
        let written = write(self.at(self.len));
        self.len += usize::from(written);
        written
    }

    /// Drops the values from `len` on. They are gone even if one of them panics.
    pub(crate) fn truncate(&mut self, len: usize) {
        let count = self.len.saturating_sub(len);
        self.len -= count;
        // SAFETY: these values were live, and are no longer counted.
        unsafe { self.column.drop_rows(self.len, count) }
    }

    /// Adds the values that `write` puts in the room for `count` more, whose number it gives.
    ///
    /// # Safety
    /// `write` has put that many values of this type at the start of the room.
    #[cfg(feature = "serde")]
    pub(super) unsafe fn extend_with(
        &mut self,
        count: usize,
        write: impl FnOnce(*mut u8) -> usize,
    ) {
        self.reserve(count);
        self.len += write(self.at(self.len));
    }

    /// Adds clones of `count` values.
    ///
    /// # Safety
    /// `first` starts `count` live values of this type, which nothing writes.
    pub(super) unsafe fn append_clones(&mut self, first: *const u8, count: usize) {
        let clone = self.ty().vtable.clone.expect("the type is `Clone`");
        self.reserve(count);
        // SAFETY: the caller vouches for the source, and there is room for `count` more.
        unsafe { clone(first, self.at(self.len), count) };
        self.len += count;
    }

    /// Clones of the values, which are `Clone`, with room for at least so many.
    pub(super) fn clone_with_room(&self, room: usize) -> Self {
        let mut clones = Self::in_column(Column::new(self.ty()), room.max(self.len));
        // SAFETY: the first `len` values are live, and `&self` keeps their owner from writing.
        unsafe { clones.append_clones(self.column.data(), self.len) };
        clones
    }

    /// `count` defaults with room for at least so many, unless `ty` lacks a default and some are needed.
    pub(super) fn of_defaults(ty: &'static TypeInfo, count: usize, room: usize) -> Option<Self> {
        let mut values = Self::in_column(Column::new(ty), room.max(count));
        while values.len < count {
            // SAFETY: the function belongs to `ty`, and `count` is within the capacity.
            unsafe { ty.vtable.default?(values.at(values.len)) };
            values.len += 1;
        }
        Some(values)
    }

    /// The values, which are of the type `T`.
    pub(crate) fn into_vec<T: 'static>(mut self) -> Vec<T> {
        assert_eq!(self.column.ty().id(), TypeId::of::<T>());
        let mut values = Vec::with_capacity(self.len);
        // SAFETY: the values are `T`s, the vector has room for them, and `self` gives them up.
        unsafe {
            ptr::copy_nonoverlapping(self.column.data().cast(), values.as_mut_ptr(), self.len);
            values.set_len(mem::take(&mut self.len));
        }
        values
    }

    /// Swaps its memory and values with those of `column`.
    ///
    /// # Safety
    /// The caller owns the first `len` values of `column`, and gives them up.
    pub(super) unsafe fn swap_with(&mut self, column: &mut Column, len: usize) {
        mem::swap(&mut self.column, column);
        self.len = len;
    }

    /// Gives up the values, and keeps their memory.
    pub(super) fn into_column(self) -> Column {
        // SAFETY: `self` is never used or dropped again.
        unsafe { ptr::read(&ManuallyDrop::new(self).column) }
    }
}

impl Drop for BlobVec {
    fn drop(&mut self) {
        self.truncate(0);
    }
}

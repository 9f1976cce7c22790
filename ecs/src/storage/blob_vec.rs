//! A vector of values whose type is erased.

use core::any::TypeId;
use core::mem::{self, ManuallyDrop};
use core::ptr;

use super::column::Column;
use crate::error::Error;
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

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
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

    /// Room for `len` values that are to be saved, or for none if they are `transient`.
    pub(super) fn for_saving(ty: &'static TypeInfo, len: usize) -> Result<Self, Error> {
        if ty.vtable.transient {
            return Ok(Self::new(ty));
        }
        if len > 0 && ty.vtable.clone.is_none() {
            return Err(Error::NotClone { name: (ty.name)() });
        }
        Ok(Self::in_column(Column::new(ty), len))
    }

    /// Adds clones of as many of `count` values as there is room for.
    ///
    /// # Safety
    /// `first` starts `count` live values of this type, which nothing writes.
    pub(super) unsafe fn append_clones(&mut self, first: *const u8, count: usize) {
        let count = count.min(self.column.capacity() - self.len);
        if let Some(clone) = self.column.ty().vtable.clone {
            // SAFETY: the caller vouches for the source, and there is room for `count` more.
            unsafe { clone(first, self.at(self.len), count) };
            self.len += count;
        }
    }

    /// Clones `count` adjacent values, unless they are `transient`.
    ///
    /// # Safety
    /// `first` starts `count` live values of `ty`, which nothing writes.
    pub(crate) unsafe fn of_raw(
        ty: &'static TypeInfo,
        first: *const u8,
        count: usize,
    ) -> Result<Self, Error> {
        let mut copies = Self::for_saving(ty, count)?;
        // SAFETY: `copies` is of `ty`, and the caller vouches for the source.
        unsafe { copies.append_clones(first, count) };
        Ok(copies)
    }

    /// Clones the values of all `slices`, unless they are `transient`. `ty` describes `T`.
    pub(crate) fn of<T: 'static>(ty: &'static TypeInfo, slices: &[&[T]]) -> Result<Self, Error> {
        assert_eq!(ty.id(), TypeId::of::<T>());
        let mut copies = Self::for_saving(ty, slices.iter().map(|slice| slice.len()).sum())?;
        for slice in slices {
            // SAFETY: `ty` describes `T`, and the slice is borrowed.
            unsafe { copies.append_clones(slice.as_ptr().cast(), slice.len()) };
        }
        Ok(copies)
    }

    /// Clones of these saved values, or, if the type is `transient`, `count` defaults.
    ///
    /// # Panics
    /// If that does not make `count` values.
    pub(crate) fn revive(&self, count: usize) -> Self {
        self.revive_in(count, count)
    }

    /// Like [`revive`](Self::revive), with room for `capacity` values.
    pub(super) fn revive_in(&self, capacity: usize, count: usize) -> Self {
        assert!(self.len <= count && count <= capacity);
        let ty = self.column.ty();
        let mut revived = Self::in_column(Column::new(ty), capacity);
        // SAFETY: the first `len` values are live, and `&self` keeps their owner from writing.
        unsafe { revived.append_clones(self.column.data(), self.len) };
        while revived.len < count {
            let default = ty.vtable.default.filter(|_| ty.vtable.transient);
            let default = default.expect("a transient value has a default");
            // SAFETY: the function belongs to `ty`, and `count` is within the capacity.
            unsafe { default(revived.at(revived.len)) };
            revived.len += 1;
        }
        revived
    }

    /// Clones of the values that it holds.
    pub(crate) fn duplicate(&self) -> Self {
        self.revive(self.len)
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

//! Copies of stored values, for snapshots.

use core::any::TypeId;
use core::mem::ManuallyDrop;
use core::ptr;

use super::column::Column;
use crate::error::Error;
use crate::meta::type_info::TypeInfo;

/// Invariant: the column has room for `room` values, and owns the first `live` of them.
pub(crate) struct BlobVec {
    column: Column,
    room: usize,
    live: usize,
}

impl BlobVec {
    fn with_room(ty: &'static TypeInfo, room: usize) -> Self {
        let mut column = Column::new(ty);
        column.resize(room);
        Self {
            column,
            room,
            live: 0,
        }
    }

    /// Room for `len` values that are to be saved, or for none if they are `transient`.
    fn for_saving(ty: &'static TypeInfo, len: usize) -> Result<Self, Error> {
        if ty.vtable.transient {
            return Ok(Self::with_room(ty, 0));
        }
        if len > 0 && ty.vtable.clone.is_none() {
            return Err(Error::NotClone { name: (ty.name)() });
        }
        Ok(Self::with_room(ty, len))
    }

    /// Adds clones of as many of `count` values as there is room for.
    ///
    /// # Safety
    /// They are live values of the column's type, which nothing writes.
    unsafe fn append(&mut self, first: *const u8, count: usize) {
        let count = count.min(self.room - self.live);
        if let Some(clone) = self.column.ty().vtable.clone {
            // SAFETY: the caller's promise, and there is room for `count` more.
            unsafe { clone(first, self.column.at(self.live), count) };
            self.live += count;
        }
    }

    /// Whether it holds no values, as that of a `transient` type never does.
    pub(crate) fn is_empty(&self) -> bool {
        self.live == 0
    }

    /// The number of values that it holds.
    pub(crate) fn len(&self) -> usize {
        self.live
    }

    /// Clones `count` adjacent values, unless they are `transient`.
    ///
    /// # Safety
    /// They are live values of `ty`, which nothing writes.
    pub(crate) unsafe fn of_raw(
        ty: &'static TypeInfo,
        first: *const u8,
        count: usize,
    ) -> Result<Self, Error> {
        let mut copies = Self::for_saving(ty, count)?;
        // SAFETY: the caller's promise.
        unsafe { copies.append(first, count) };
        Ok(copies)
    }

    /// Clones the values of all `slices`, unless they are `transient`. `ty` describes `T`.
    pub(crate) fn of<T: 'static>(ty: &'static TypeInfo, slices: &[&[T]]) -> Result<Self, Error> {
        assert_eq!(ty.id(), TypeId::of::<T>());
        let mut copies = Self::for_saving(ty, slices.iter().map(|slice| slice.len()).sum())?;
        for slice in slices {
            // SAFETY: `ty` describes `T`.
            unsafe { copies.append(slice.as_ptr().cast(), slice.len()) };
        }
        Ok(copies)
    }

    /// Clones of these, or, if the type is `transient`, `count` defaults.
    ///
    /// # Panics
    /// If that does not make `count` values.
    pub(crate) fn revive(&self, count: usize) -> Self {
        self.revive_in(count, count)
    }

    /// Like [`revive`](Self::revive), with room for `capacity` values.
    pub(super) fn revive_in(&self, capacity: usize, count: usize) -> Self {
        assert!(self.live <= count && count <= capacity);
        let ty = self.column.ty();
        let mut revived = Self::with_room(ty, capacity);
        // SAFETY: the invariant.
        unsafe { revived.append(self.column.data(), self.live) };
        while revived.live < count {
            let default = ty.vtable.default.filter(|_| ty.vtable.transient);
            // SAFETY: the function belongs to `ty`, and there is room for one more.
            unsafe {
                default.expect("a transient value has a default")(revived.column.at(revived.live))
            };
            revived.live += 1;
        }
        revived
    }

    /// Clones of the values that it holds.
    pub(crate) fn duplicate(&self) -> Self {
        self.revive(self.live)
    }

    /// The values, which are of the type `T`.
    pub(crate) fn into_vec<T: 'static>(mut self) -> Vec<T> {
        assert_eq!(self.column.ty().id(), TypeId::of::<T>());
        let mut values = Vec::with_capacity(self.live);
        // SAFETY: the values are `T`s, the vector has room for them, and `self` gives them up.
        unsafe {
            ptr::copy_nonoverlapping(self.column.data().cast(), values.as_mut_ptr(), self.live);
            values.set_len(core::mem::take(&mut self.live));
        }
        values
    }

    /// Swaps its memory and values with those of `column`.
    ///
    /// # Safety
    /// The caller owns the first `live` values of `column`, and gives them up.
    pub(super) unsafe fn trade(&mut self, column: &mut Column, live: usize) {
        core::mem::swap(&mut self.column, column);
        (self.room, self.live) = (live, live);
    }

    /// Gives up the values, and keeps their memory.
    pub(crate) fn into_column(self) -> Column {
        // SAFETY: `self` is never used or dropped again.
        unsafe { ptr::read(&ManuallyDrop::new(self).column) }
    }
}

impl Drop for BlobVec {
    fn drop(&mut self) {
        // SAFETY: the invariant.
        unsafe { self.column.drop_rows(0, self.live) }
    }
}

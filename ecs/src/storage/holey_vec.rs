//! A vector of erased values, from which any value can be taken without moving the others.

use core::any::TypeId;
use core::mem::ManuallyDrop;
use core::ops::Range;
use core::{iter, ptr, slice};

use super::bits::BitSet;
use super::blob_vec::BlobVec;
use super::column::Column;
use super::value_runs::{Holder, ValueRuns};
use crate::meta::type_info::TypeInfo;

/// Owns values in slots. A value that is taken leaves a hole until [`compact`](Self::compact).
///
/// Invariant: `len` is at most the column's capacity, and the slots below it hold live values, except
/// for the `hole_count` slots in `holes`.
pub(crate) struct HoleyVec {
    column: Column,
    len: usize,
    holes: BitSet,
    hole_count: usize,
}

/// A value that was taken from a [`HoleyVec`] and still lies in its slot. Dropping this drops it.
///
/// Invariant: it owns the live value in `slot` of `column`.
pub(crate) struct Taken<'a> {
    column: &'a Column,
    slot: usize,
}

impl Taken<'_> {
    #[inline]
    pub(crate) fn into_inner<T: 'static>(self) -> T {
        assert_eq!(self.column.ty().id(), TypeId::of::<T>());
        let this = ManuallyDrop::new(self);
        // SAFETY: the value is a live `T`, and its owner is never dropped.
        unsafe { this.column.at(this.slot).cast::<T>().read() }
    }
}

impl Drop for Taken<'_> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `self` owns this live value, and ends here.
        unsafe { self.column.drop_rows(self.slot, 1) }
    }
}

impl From<BlobVec> for HoleyVec {
    fn from(values: BlobVec) -> Self {
        Self {
            len: values.len(),
            column: values.into_column(),
            holes: BitSet::default(),
            hole_count: 0,
        }
    }
}

impl HoleyVec {
    pub(crate) fn new(ty: &'static TypeInfo) -> Self {
        BlobVec::new(ty).into()
    }

    /// The number of values.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.len - self.hole_count
    }

    #[inline]
    pub(crate) fn holes(&self) -> usize {
        self.hole_count
    }

    /// The address of the value in `slot`, unless that is a hole or past the end.
    #[inline(always)]
    pub(crate) fn get(&self, slot: usize) -> Option<*mut u8> {
        (slot < self.len && !self.holes.contains(slot)).then(|| self.column.at(slot))
    }

    /// The stretches of slots between the holes, in ascending order.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        iter::from_fn(move || {
            let start = (end..self.len).find(|slot| !self.holes.contains(*slot))?;
            end = self.holes.first_in(start..self.len).unwrap_or(self.len);
            Some(start..end)
        })
    }

    #[inline]
    pub(crate) fn reserve(&mut self, more: usize) {
        let (needed, capacity) = (self.len + more, self.column.capacity());
        if needed > capacity {
            self.column.resize(needed.max(2 * capacity));
        }
    }

    /// Adds a value in a new last slot, if `write` gives one, and tells whether it did.
    ///
    /// # Safety
    /// If `write` returns `true`, it has put a value of this type at the address that it got.
    #[inline]
    pub(crate) unsafe fn push(&mut self, write: impl FnOnce(*mut u8) -> bool) -> bool {
        self.reserve(1);
        let written = write(self.column.at(self.len));
        self.len += usize::from(written);
        written
    }

    /// Makes a hole of `slot`, and gives its value.
    ///
    /// # Panics
    /// If the slot holds no value.
    #[inline]
    pub(crate) fn take(&mut self, slot: usize) -> Taken<'_> {
        assert!(self.get(slot).is_some(), "the slot holds no value");
        self.holes.insert(slot);
        self.hole_count += 1;
        let column = &self.column;
        Taken { column, slot }
    }

    /// Drops the values in `slots`, which all differ. If one of them panics, the others still go.
    pub(crate) fn remove_all(&mut self, slots: &[u32]) {
        struct Rest<'a>(&'a mut HoleyVec, slice::Iter<'a, u32>);
        impl Rest<'_> {
            fn remove(&mut self) {
                (self.1.by_ref()).for_each(|slot| drop(self.0.take(*slot as usize)));
            }
        }
        impl Drop for Rest<'_> {
            fn drop(&mut self) {
                self.remove();
            }
        }
        Rest(self, slots.iter()).remove();
    }

    /// Closes the holes, and keeps the order of the values.
    pub(crate) fn compact(&mut self) {
        if self.holes.is_empty() {
            return;
        }
        let (column, mut kept) = (&self.column, 0);
        for run in self.runs() {
            let bytes = run.len() * column.size();
            // SAFETY: both stretches are within the capacity, since `kept` is at most `run.start`. What
            // the copy overwrites is a hole, or was moved already.
            unsafe { ptr::copy(column.at(run.start), column.at(kept), bytes) };
            kept += run.len();
        }
        self.holes.clear();
        (self.len, self.hole_count) = (kept, 0);
    }

    /// Frees the room beyond the last slot.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.column.resize(self.len);
        self.holes.shrink_to_fit();
    }

    /// The values, without the holes.
    ///
    /// # Safety
    /// Nothing writes them while the result is in use.
    pub(crate) unsafe fn values<'a>(&'a self, holder: Holder<'a>) -> ValueRuns<'a> {
        let runs = self
            .runs()
            .map(|run| (self.column.at(run.start).cast_const(), run.len()));
        // SAFETY: a run holds live values of the column's type, and the caller bars writers.
        unsafe { ValueRuns::new(self.column.ty(), runs.collect(), holder) }
    }
}

impl Drop for HoleyVec {
    fn drop(&mut self) {
        self.compact();
        // SAFETY: with no holes the first `len` values are live, and nothing uses them again.
        unsafe { self.column.drop_rows(0, self.len) }
    }
}

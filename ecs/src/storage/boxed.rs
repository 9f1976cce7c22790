//! One owned value of an erased type.

use core::any::TypeId;
use core::ptr;

use super::blob_vec::BlobVec;
use super::column::Column;
use super::owned::Owned;
use crate::meta::type_info::TypeInfo;

/// Invariant: the vector has exactly one value.
pub(crate) struct Boxed(BlobVec);

impl Boxed {
    /// # Safety
    /// `write` puts a value of the column's type at the address that it gets, or panics.
    pub(crate) unsafe fn with(column: Column, write: impl FnOnce(*mut u8)) -> Self {
        let mut value = BlobVec::in_column(column, 1);
        let write = |room| {
            write(room);
            true
        };
        // SAFETY: the caller's `write` has put a value there whenever it returns.
        unsafe { value.push(write) };
        Self(value)
    }

    /// # Safety
    /// If `write` succeeds, it has put a value of `ty` at the address that it got.
    #[cfg(feature = "serde")]
    pub(crate) unsafe fn try_with<E>(
        ty: &'static TypeInfo,
        write: impl FnOnce(*mut u8) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut value, mut outcome) = (BlobVec::in_column(Column::packed(ty), 1), Ok(()));
        // SAFETY: the caller's promise.
        unsafe {
            value.push(|room| {
                outcome = write(room);
                outcome.is_ok()
            })
        };
        outcome.map(|()| Self(value))
    }

    pub(crate) fn new<T: 'static>(ty: &'static TypeInfo, value: Owned<'_, T>) -> Self {
        assert_eq!(ty.id(), TypeId::of::<T>());
        // SAFETY: `ty` describes `T`.
        unsafe { Self::with(Column::new(ty), |room| value.move_to(room.cast())) }
    }

    /// The default value of `ty`, if it states one.
    pub(crate) fn default_of(ty: &'static TypeInfo) -> Option<Self> {
        // SAFETY: the function belongs to `ty`.
        ty.vtable
            .default
            .map(|default| unsafe { Self::with(Column::new(ty), |room| default(room)) })
    }

    /// A copy of `value`, as [`TypeInfo::copy`] makes it.
    ///
    /// # Safety
    /// `value` is a live value of `ty`, which nothing writes.
    pub(crate) unsafe fn copy_of(ty: &'static TypeInfo, value: *const u8) -> Self {
        // SAFETY: the caller vouches for the source, and the room is new and for one value of `ty`.
        unsafe { Self::with(Column::packed(ty), |room| ty.copy(value, room)) }
    }

    /// The value of a vector that has exactly one.
    pub(super) fn of_only(values: BlobVec) -> Option<Self> {
        (values.len() == 1).then_some(Self(values))
    }

    /// Swaps two values of one type. Each box keeps its address.
    pub(crate) fn swap_values(&mut self, other: &mut Self) {
        assert_eq!(self.ty().id(), other.ty().id());
        // SAFETY: two live values of one type, and `&mut` bars other borrows of each.
        unsafe { ptr::swap_nonoverlapping(self.as_ptr(), other.as_ptr(), self.0.column().size()) }
    }

    pub(crate) fn ty(&self) -> &'static TypeInfo {
        self.0.column().ty()
    }

    #[inline]
    pub(crate) fn as_ptr(&self) -> *mut u8 {
        self.0.column().data()
    }

    #[inline]
    pub(crate) fn as_non_null(&self) -> ptr::NonNull<u8> {
        self.0.column().first()
    }

    pub(crate) fn downcast_ref<T: 'static>(&self) -> Option<&T> {
        // SAFETY: the value is a `T`. Whoever writes through `as_ptr` excludes this borrow.
        (self.ty().id() == TypeId::of::<T>()).then(|| unsafe { &*self.as_ptr().cast::<T>() })
    }

    pub(crate) fn downcast_mut<T: 'static>(&mut self) -> Option<&mut T> {
        // SAFETY: the value is a `T`, and `&mut self` bars other borrows.
        (self.ty().id() == TypeId::of::<T>()).then(|| unsafe { &mut *self.as_ptr().cast::<T>() })
    }

    pub(crate) fn downcast<T: 'static>(self) -> Option<T> {
        if self.ty().id() != TypeId::of::<T>() {
            return None;
        }
        // SAFETY: the value is a `T`, and a bare column does not drop it.
        Some(unsafe { self.into_column().data().cast::<T>().read() })
    }

    /// Gives up the value, and keeps its memory.
    pub(crate) fn into_column(self) -> Column {
        self.0.into_column()
    }
}

//! An allocation for values of one type.

use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

use super::block::Block;
use super::ticks::{ChangeTicks, Tick, Writers};
use crate::meta::term::Change;
use crate::meta::type_info::TypeInfo;

/// A cache line, so that vector loops never straddle one at a column's start, and threads that write
/// different values share none.
const MIN_ALIGN: usize = 64;

/// Invariant: `block` is aligned for `ty`, and has room for `capacity` values of it.
///
/// Which of those are live is for the owner to know: dropping a column only frees it.
pub(crate) struct Column {
    block: Block,
    size: usize,
    capacity: usize,
    ty: &'static TypeInfo,
    /// By [`Change`]. Present only while a system watches for it.
    pub(super) stamps: [Option<Box<ChangeTicks>>; 2],
}

impl Column {
    pub(crate) fn new(ty: &'static TypeInfo) -> Self {
        Self::aligned(ty, ty.layout.align().max(MIN_ALIGN))
    }

    /// A column that may share its cache lines, and so is quicker to allocate.
    pub(crate) fn packed(ty: &'static TypeInfo) -> Self {
        Self::aligned(ty, ty.layout.align())
    }

    fn aligned(ty: &'static TypeInfo, align: usize) -> Self {
        Self {
            block: Block::empty(align),
            size: ty.layout.size(),
            capacity: 0,
            ty,
            stamps: [None, None],
        }
    }

    #[inline]
    pub(crate) fn ty(&self) -> &'static TypeInfo {
        self.ty
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline]
    pub(crate) fn data(&self) -> *mut u8 {
        self.first().as_ptr()
    }

    #[inline]
    pub(super) fn first(&self) -> NonNull<u8> {
        self.block.data()
    }

    /// The address of `row`, which is in the allocation if `row` is below the capacity.
    #[inline]
    pub(crate) fn at(&self, row: usize) -> *mut u8 {
        self.data().wrapping_add(row.wrapping_mul(self.size))
    }

    #[inline]
    pub(crate) fn stamps(&self, change: Change) -> Option<&ChangeTicks> {
        self.stamps[change as usize].as_deref()
    }

    /// Records a write to `row` by one who has the whole column, if anything watches.
    #[inline]
    pub(crate) fn mark(&self, row: usize, now: Tick) {
        if let Some(stamps) = self.stamps(Change::Changed) {
            stamps.set(row, now, Writers::OneTick);
        }
    }

    /// Changes the capacity, and keeps the bytes of the rows that both have.
    pub(super) fn resize(&mut self, capacity: usize) {
        (self.block).resize(capacity, self.size, self.block.layout().align());
        self.capacity = capacity;
    }

    /// # Safety
    /// These rows hold live values, which nothing uses afterwards.
    #[inline]
    pub(crate) unsafe fn drop_rows(&self, first: usize, count: usize) {
        if let Some(drop) = self.ty.drop {
            // SAFETY: `drop` belongs to this column's type, and the caller gives up these live rows.
            unsafe { drop(self.at(first), count) }
        }
    }
}

/// Copies one value. Most are small, and for those a call to `memcpy` costs more than the copy.
///
/// # Safety
/// Both are valid for `size` bytes, and are equal or do not overlap.
#[inline(always)]
pub(super) unsafe fn copy_value(source: *const u8, target: *mut u8, size: usize) {
    /// Covers `N..=2 * N` bytes with two copies that may overlap.
    ///
    /// # Safety
    /// As for `copy_value`, and `size` is in that range.
    #[inline(always)]
    unsafe fn ends<const N: usize>(source: *const u8, target: *mut u8, size: usize) {
        // SAFETY: `size >= N`, so both ranges are inside the value.
        unsafe {
            ptr::copy(source, target, N);
            ptr::copy(source.add(size - N), target.add(size - N), N);
        }
    }
    // SAFETY: the caller's promise, and each arm's `size` is in the range that it covers.
    unsafe {
        match size {
            8..=16 => ends::<8>(source, target, size),
            4..=7 => ends::<4>(source, target, size),
            17..=32 => ends::<16>(source, target, size),
            0 => {}
            _ => ptr::copy(source, target, size),
        }
    }
}

/// Copies one value whose size is a constant. A small one can so stay in registers, where the optimiser
/// would keep the source of a `memcpy` on the stack.
///
/// # Safety
/// Both are valid for `size` bytes, and do not overlap.
#[inline(always)]
pub(super) unsafe fn copy_by_words(source: *const u8, target: *mut u8, size: usize) {
    /// # Safety
    /// Both have a `W` at `offset`.
    #[inline(always)]
    unsafe fn word<W>(source: *const u8, target: *mut u8, offset: usize) {
        // SAFETY: the caller's promise. A `MaybeUninit` may hold any bytes.
        unsafe {
            let word = source.add(offset).cast::<MaybeUninit<W>>().read_unaligned();
            (target.add(offset).cast::<MaybeUninit<W>>()).write_unaligned(word);
        }
    }
    // SAFETY: the caller's promise, and the words cover exactly `size` bytes.
    unsafe {
        if size > 32 || !size.is_multiple_of(4) {
            return ptr::copy_nonoverlapping(source, target, size);
        }
        for at in 0..size / 8 {
            word::<u64>(source, target, 8 * at);
        }
        if !size.is_multiple_of(8) {
            word::<u32>(source, target, size - 4);
        }
    }
}

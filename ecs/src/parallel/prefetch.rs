//! Asking for memory before it is needed.
//!
//! Members lie in the order of their rows and are paired by their places, so with many of them most
//! steps of a recheck would wait for memory. Each knows what it will need some items ahead.

/// Enough items for the processor to have as many lines on their way as it can.
pub(crate) const AHEAD: usize = 24;

/// Starts to load the cache line of `address`, which may be any. It does nothing on other processors.
#[inline(always)]
fn prefetch_line(address: *const u8) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the target has the instruction, which never faults and changes no value.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// The two lines that a small value may lie across, or the start of a large one.
#[inline(always)]
fn prefetch_value(address: *const u8, size: usize, align: usize) {
    prefetch_line(address);
    if size > align {
        prefetch_line(address.wrapping_add(size.min(64) - 1));
    }
}

/// Starts to load `value`.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_value(
        core::ptr::from_ref(value).cast(),
        size_of_val(value),
        align_of_val(value),
    );
}

/// Starts to load the place `index` of `items`, which need not have it.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], index: usize) {
    prefetch_value(
        items.as_ptr().wrapping_add(index).cast(),
        size_of::<T>(),
        align_of::<T>(),
    );
}

//! Software prefetching: asking for memory before it is needed.
//!
//! The members of a tuple are stored in row order but paired by position in space, so in a large recheck
//! most reads would miss the cache. Those loops know what they will read some items later.

/// How many items in advance to prefetch: enough to keep the most cache lines in flight.
pub(crate) const PREFETCH_DISTANCE: usize = 24;

/// Starts to load the cache line of `address`, which need not be valid. It does nothing except on
/// x86-64.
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

/// Starts to load the two cache lines that a small value may span, or the start of a large value.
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

/// Starts to load `items[index]`. The index may be out of bounds.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], index: usize) {
    prefetch_value(
        items.as_ptr().wrapping_add(index).cast(),
        size_of::<T>(),
        align_of::<T>(),
    );
}

/// Starts to load all of `value`, which begins a cache line.
#[inline(always)]
pub(crate) fn prefetch_all<T>(value: &T) {
    let address = core::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of::<T>()).step_by(64) {
        prefetch_line(address.wrapping_add(offset));
    }
}

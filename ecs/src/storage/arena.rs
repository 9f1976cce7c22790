//! One allocation for values of mixed types.

use core::alloc::Layout;
use core::ptr::{self, NonNull};
use std::alloc;

/// Covers the alignment of most types, so that an arena seldom moves for one.
const USUAL_ALIGN: usize = 16;

const TOO_LARGE: &str = "the values are larger than the address space";

/// Hands out room by its offset, which stays valid and aligned when the arena grows and moves its bytes.
/// Which values are live is for the owner to know: dropping an arena only frees it.
///
/// Invariant: `data` is aligned for `layout`, and is an allocation with it unless its size is 0. `used`
/// is at most that size.
pub(crate) struct Arena {
    data: NonNull<u8>,
    layout: Layout,
    used: usize,
}

// SAFETY: an arena owns its allocation and no values. Whoever owns values in one answers for them.
unsafe impl Send for Arena {}
// SAFETY: `&self` gives only raw pointers.
unsafe impl Sync for Arena {}

impl Default for Arena {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Arena {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self::new(bytes, USUAL_ALIGN)
    }

    fn new(size: usize, align: usize) -> Self {
        let layout = Layout::from_size_align(size, align).expect(TOO_LARGE);
        let data = match size {
            0 => layout.dangling_ptr(),
            // SAFETY: the size is not 0.
            _ => NonNull::new(unsafe { alloc::alloc(layout) })
                .unwrap_or_else(|| alloc::handle_alloc_error(layout)),
        };
        let used = 0;
        Self { data, layout, used }
    }

    /// Sets aside room for one value, and gives its offset. Earlier addresses may become stale.
    #[inline]
    pub(crate) fn allot(&mut self, value: Layout) -> usize {
        let offset = self.used.next_multiple_of(value.align());
        let end = offset.checked_add(value.size()).expect(TOO_LARGE);
        if end > self.layout.size() || value.align() > self.layout.align() {
            self.grow(end, value.align());
        }
        self.used = end;
        offset
    }

    #[cold]
    fn grow(&mut self, size: usize, align: usize) {
        let size = size.max(2 * self.used).max(self.layout.size());
        let grown = Self::new(size, align.max(self.layout.align()));
        // SAFETY: both have at least `used` bytes, and the new one is apart from the old.
        unsafe { ptr::copy_nonoverlapping(self.at(0), grown.at(0), self.used) };
        let used = self.used;
        *self = grown;
        self.used = used;
    }

    /// The address of the room that [`allot`](Self::allot) gave this offset for.
    #[inline]
    pub(crate) fn at(&self, offset: usize) -> *mut u8 {
        self.data.as_ptr().wrapping_add(offset)
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        if self.layout.size() > 0 {
            // SAFETY: by the invariant `data` was allocated with this layout.
            unsafe { alloc::dealloc(self.data.as_ptr(), self.layout) };
        }
    }
}

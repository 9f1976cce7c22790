//! One allocation for values of mixed types.

use core::alloc::Layout;

use super::block::Block;

/// Covers the alignment of most types, so that an arena seldom moves for one.
const USUAL_ALIGN: usize = 16;
/// Enough for the values of most entities.
const SMALLEST: usize = 128;

/// Hands out room by its offset, which stays valid and aligned when the arena grows and moves its bytes.
/// Which values are live is for the owner to know: dropping an arena only frees it.
///
/// Invariant: `used` is at most the size of `block`, which has the largest alignment that was asked for.
pub(crate) struct Arena {
    block: Block,
    used: usize,
}

impl Default for Arena {
    #[inline]
    fn default() -> Self {
        Self {
            block: Block::empty(USUAL_ALIGN),
            used: 0,
        }
    }
}

impl Arena {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        let mut arena = Self::default();
        arena.block.resize(bytes, 1, USUAL_ALIGN);
        arena
    }

    /// Sets aside room for one value, and gives its offset. Earlier addresses may become stale.
    #[inline]
    pub(crate) fn allot(&mut self, value: Layout) -> usize {
        let (offset, room) = (
            self.used.next_multiple_of(value.align()),
            self.block.layout(),
        );
        let end = offset.saturating_add(value.size());
        if end > room.size() || value.align() > room.align() {
            self.grow(end, value.align());
        }
        self.used = end;
        offset
    }

    #[cold]
    fn grow(&mut self, size: usize, align: usize) {
        let room = self.block.layout();
        let size = size.max(2 * self.used).max(room.size()).max(SMALLEST);
        self.block.resize(size, 1, align.max(room.align()));
    }

    /// Makes all room free again.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.used = 0;
    }

    /// The address of the room that [`allot`](Self::allot) gave this offset for.
    #[inline]
    pub(crate) fn at(&self, offset: usize) -> *mut u8 {
        self.block.data().as_ptr().wrapping_add(offset)
    }
}

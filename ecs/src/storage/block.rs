//! An aligned allocation that can grow in place.

use core::alloc::Layout;
use core::ptr::{self, NonNull};
use std::alloc;

/// From this size on, a copy costs more than padding does.
const LARGE: usize = 16 << 10;
/// The system's allocator resizes a block in place only if it asks for no more than a word's alignment.
const WORD: usize = align_of::<usize>();

/// Bytes that start at a multiple of `layout.align()`. A large block is allocated with less alignment
/// and more room, so that growing it does not hold its bytes twice.
///
/// Invariant: `data` has room for `layout`. Unless that has the size 0, it lies `padding` bytes into an
/// allocation with the layout [`outer`].
pub(super) struct Block {
    data: NonNull<u8>,
    layout: Layout,
    padding: usize,
}

// SAFETY: a block owns its allocation and no values. Whoever owns values in one answers for them:
// a world stores only `Send + Sync` types, and `SolverState` is `Send` only if its systems' state is.
unsafe impl Send for Block {}
// SAFETY: `&self` gives only a raw pointer.
unsafe impl Sync for Block {}

const TOO_LARGE: &str = "the values are larger than the address space";

fn outer(layout: Layout) -> Layout {
    match layout.size() < LARGE || layout.align() <= WORD {
        true => layout,
        false => Layout::from_size_align(layout.size() + layout.align(), WORD).expect(TOO_LARGE),
    }
}

impl Block {
    #[inline]
    pub(super) fn empty(align: usize) -> Self {
        let layout = Layout::from_size_align(0, align).expect(TOO_LARGE);
        Self {
            data: layout.dangling_ptr(),
            layout,
            padding: 0,
        }
    }

    #[inline(always)]
    pub(super) fn data(&self) -> NonNull<u8> {
        self.data
    }

    #[inline(always)]
    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    /// Makes room for `count` values of `size` bytes, and keeps the bytes that both blocks have.
    pub(super) fn resize(&mut self, count: usize, size: usize, align: usize) {
        let size = count.checked_mul(size).expect(TOO_LARGE);
        let layout = Layout::from_size_align(size, align).expect(TOO_LARGE);
        if size == 0 {
            return *self = Self::empty(align);
        }
        let (old, new) = (outer(self.layout), outer(layout));
        let kept = size.min(self.layout.size());
        let stays = kept > 0 && old.align() == new.align() && self.padding + kept <= new.size();
        // SAFETY: neither call gets a size of 0, and by the invariant the old allocation starts there.
        let start = unsafe {
            match stays {
                true => alloc::realloc(self.data.sub(self.padding).as_ptr(), old, new.size()),
                false => alloc::alloc(new),
            }
        };
        let start = NonNull::new(start).unwrap_or_else(|| alloc::handle_alloc_error(new));
        let padding = start.addr().get().wrapping_neg() % align;
        // SAFETY: `outer` leaves room for the padding. The kept bytes are at their old offset if the
        // allocation stayed, and else in the old block, which is freed only afterwards.
        unsafe {
            let data = start.add(padding);
            let from = match stays {
                true => start.add(self.padding),
                false => self.data,
            };
            if from != data {
                ptr::copy(from.as_ptr(), data.as_ptr(), kept);
            }
            let grown = Self {
                data,
                layout,
                padding,
            };
            match stays {
                true => ptr::write(self, grown),
                false => *self = grown,
            }
        }
    }
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        if self.layout.size() > 0 {
            // SAFETY: by the invariant the allocation starts there, and has this layout.
            unsafe { alloc::dealloc(self.data.sub(self.padding).as_ptr(), outer(self.layout)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_and_its_alignment_through_every_size() {
        let (mut block, mut filled) = (Block::empty(1), 0);
        let sizes = [
            3,
            100,
            LARGE,
            LARGE + 1,
            50_000,
            1 << 20,
            LARGE,
            7,
            0,
            1 << 18,
        ];
        for (size, align) in [1, 64, 4096, 8]
            .into_iter()
            .flat_map(|it| sizes.map(|size| (size, it)))
        {
            block.resize(size, 1, align);
            assert!(block.data().addr().get().is_multiple_of(align));
            for at in 0..size {
                // SAFETY: the block has `size` bytes, of which the first `filled` were written.
                unsafe {
                    let byte = block.data().add(at);
                    assert!(at >= filled || byte.read() == (at % 251) as u8);
                    byte.write((at % 251) as u8);
                }
            }
            filled = size;
        }
    }
}

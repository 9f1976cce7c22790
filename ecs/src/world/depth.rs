//! Counting calls that are in progress inside one another.

use core::sync::atomic::{
    AtomicU32,
    Ordering::{Acquire, Relaxed, Release},
};
use std::sync::Arc;

/// How many calls of one kind are in progress on a world.
///
/// The count is shared with each [`Level`], so that it falls again even if user code has swapped the
/// world away. Only the holder of `&mut World` changes it.
#[derive(Default)]
pub(super) struct Depth(Arc<AtomicU32>);

/// One call in progress.
pub(super) struct Level(Arc<AtomicU32>);

impl Depth {
    #[inline]
    pub(super) fn get(&self) -> u32 {
        self.0.load(Acquire)
    }

    #[inline]
    pub(super) fn enter(&mut self) -> Level {
        self.0.fetch_add(1, Relaxed);
        Level(self.0.clone())
    }
}

impl Drop for Level {
    #[inline]
    fn drop(&mut self) {
        self.0.fetch_sub(1, Release);
    }
}

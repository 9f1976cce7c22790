//! Tests marks against each other in batches.
//!
//! Whether two boxes meet, and how many share a cell, is as good as random to a branch predictor. So
//! tests are first listed and then made, both without such branches, and memory is read in parallel.

use core::ops::{ControlFlow, Range};

use super::level::Mark;
use super::members::Slot;

/// The most pairs in a batch.
pub(super) const BATCH: usize = 256;
/// This many tests are listed at once, however few of them count.
const STRIDE: usize = 4;

/// Takes a batch of pairs, which it may overwrite.
pub(super) type Found<'a> = dyn FnMut(&mut [[Slot; 2]]) -> ControlFlow<()> + 'a;

/// A member in a grid.
#[derive(Clone, Copy)]
pub(super) struct Entry<const N: usize> {
    pub(super) mark: Mark<N>,
    pub(super) slot: Slot,
    pub(super) bucket: u32,
}

/// Moves the items that are `wanted` to the front, in their order, and gives them.
#[inline(always)]
pub(super) fn sift<T: Copy>(items: &mut [T], mut wanted: impl FnMut(T) -> bool) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(wanted(item));
    }
    &mut items[..kept]
}

/// Tests between one of `seekers` and one of `targets`, by position.
pub(super) struct Sieve<'a, 'f, const N: usize> {
    seekers: &'a [Entry<N>],
    targets: &'a [Entry<N>],
    tests: [[u32; 2]; BATCH],
    len: usize,
    found: &'a mut Found<'f>,
}

impl<'a, 'f, const N: usize> Sieve<'a, 'f, N> {
    pub(super) fn new(
        seekers: &'a [Entry<N>],
        targets: &'a [Entry<N>],
        found: &'a mut Found<'f>,
    ) -> Self {
        Self {
            seekers,
            targets,
            tests: [[0; 2]; BATCH],
            len: 0,
            found,
        }
    }

    /// Lists a test of `seeker` against each of `targets`.
    #[inline(always)]
    pub(super) fn add(&mut self, seeker: usize, mut targets: Range<usize>) -> ControlFlow<()> {
        loop {
            if self.len > BATCH - STRIDE {
                self.flush()?;
            }
            for (test, step) in self.tests[self.len..][..STRIDE].iter_mut().zip(0..) {
                *test = [seeker as u32, (targets.start as u32).wrapping_add(step)];
            }
            let count = targets.end - targets.start;
            self.len += count.min(STRIDE);
            if count <= STRIDE {
                return ControlFlow::Continue(());
            }
            targets.start += STRIDE;
        }
    }

    /// Makes the listed tests, and hands on the slots of those that meet, the seeker's first.
    #[inline(never)]
    pub(super) fn flush(&mut self) -> ControlFlow<()> {
        let (mut hits, mut count) = ([[Slot::NONE; 2]; BATCH], 0);
        for [seeker, target] in &self.tests[..core::mem::take(&mut self.len)] {
            let (seeker, target) = (
                &self.seekers[*seeker as usize],
                &self.targets[*target as usize],
            );
            hits[count % BATCH] = [seeker.slot, target.slot];
            count += usize::from(seeker.mark.meets(&target.mark));
        }
        (self.found)(&mut hits[..count])
    }
}

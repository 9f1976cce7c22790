//! Tests marks against each other in batches.
//!
//! Whether two boxes meet, and how many share a cell, is as good as random to a branch predictor. So
//! tests are first listed and then made, both without such branches, and memory is read in parallel.

use core::array;
use core::ops::{ControlFlow, Range};

use super::level::Proxy;
use super::members::MemberId;

/// The most pairs in a batch.
pub(super) const BATCH: usize = 256;
/// This many tests are listed at once, however few of them count.
const STRIDE: usize = 4;

/// Takes a batch of pairs, which it may overwrite.
pub(super) type Found<'a> = dyn FnMut(&mut [[MemberId; 2]]) -> ControlFlow<()> + 'a;

/// A member in a grid.
#[derive(Clone, Copy)]
pub(super) struct Entry<const N: usize> {
    pub(super) mark: Proxy<N>,
    pub(super) slot: MemberId,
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

/// The same for the items whose verdict is `true`. Verdicts that read much memory are best made first:
/// in one loop with the moves, each read would wait to learn where the last item went.
#[inline(always)]
pub(super) fn approved<'a, T: Copy>(items: &'a mut [T], verdicts: &[bool; BATCH]) -> &'a mut [T] {
    let mut verdicts = verdicts.iter();
    sift(items, |_| verdicts.next() == Some(&true))
}

/// Tests between one of `seekers` and one of `targets`, by position.
pub(super) struct OverlapBatch<'a, 'f, const N: usize> {
    seekers: &'a [Entry<N>],
    targets: &'a [Entry<N>],
    /// Each has the position of its seeker in the upper half, and that of its target in the lower.
    tests: [u64; BATCH],
    len: usize,
    /// Handed on only when it is full, since the misses of a long batch overlap better.
    hits: [[MemberId; 2]; BATCH],
    hit_count: usize,
    found: &'a mut Found<'f>,
}

impl<'a, 'f, const N: usize> OverlapBatch<'a, 'f, N> {
    pub(super) fn new(
        seekers: &'a [Entry<N>],
        targets: &'a [Entry<N>],
        found: &'a mut Found<'f>,
    ) -> Self {
        Self {
            seekers,
            targets,
            tests: [0; BATCH],
            len: 0,
            hits: [[MemberId::NONE; 2]; BATCH],
            hit_count: 0,
            found,
        }
    }

    /// Lists a test of `seeker` against each of `targets`.
    #[inline(always)]
    pub(super) fn add(&mut self, seeker: usize, mut targets: Range<usize>) -> ControlFlow<()> {
        loop {
            if self.len > BATCH - STRIDE {
                self.test()?;
            }
            let first = (seeker as u64) << 32 | targets.start as u64;
            let len = self.len;
            self.tests[len..][..STRIDE]
                .copy_from_slice(&array::from_fn::<_, STRIDE, _>(|step| first + step as u64));
            let count = targets.end - targets.start;
            self.len = len + count.min(STRIDE);
            if count <= STRIDE {
                return ControlFlow::Continue(());
            }
            targets.start += STRIDE;
        }
    }

    /// Makes the last tests, and hands on the slots of all that met, the seeker's first.
    pub(super) fn finish(&mut self) -> ControlFlow<()> {
        self.test()?;
        (self.found)(&mut self.hits[..core::mem::take(&mut self.hit_count)])
    }

    #[inline(never)]
    fn test(&mut self) -> ControlFlow<()> {
        let tests = &mut self.tests[..core::mem::take(&mut self.len)];
        let (seekers, targets, mut verdicts) = (self.seekers, self.targets, [false; BATCH]);
        let entries = |test: u64| {
            (
                &seekers[(test >> 32) as usize],
                &targets[test as u32 as usize],
            )
        };
        for (test, verdict) in tests.iter().zip(&mut verdicts) {
            let (seeker, target) = entries(*test);
            *verdict = seeker.mark.meets(&target.mark);
        }
        let tests = approved(tests, &verdicts);
        if self.hit_count + tests.len() > BATCH {
            (self.found)(&mut self.hits[..core::mem::take(&mut self.hit_count)])?;
        }
        for (test, hit) in tests.iter().zip(&mut self.hits[self.hit_count..]) {
            let (seeker, target) = entries(*test);
            *hit = [seeker.slot, target.slot];
        }
        self.hit_count += tests.len();
        ControlFlow::Continue(())
    }
}

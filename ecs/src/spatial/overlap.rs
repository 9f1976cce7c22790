//! Tests proxies for overlap in batches.
//!
//! A branch predictor cannot guess whether two boxes overlap, or how many share a cell. So tests are
//! first queued and then run, both without such branches, which lets their memory reads overlap.

use core::array;
use core::ops::{ControlFlow, Range};

use super::crowd::Crowds;
use super::proxy::{GridEntry, ProxyId};

/// The most pairs in a batch.
pub(crate) const BATCH: usize = 256;
/// Tests are written to the queue this many at a time, even if fewer are needed.
const STRIDE: usize = 4;

/// Takes a batch of pairs, which it may overwrite.
pub(crate) type Found<'a> = dyn FnMut(&mut [[ProxyId; 2]]) -> ControlFlow<()> + 'a;

/// Moves the `wanted` items to the front, in their order, and returns them.
#[inline(always)]
pub(super) fn retain_in_place<T: Copy>(
    items: &mut [T],
    mut wanted: impl FnMut(T) -> bool,
) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(wanted(item));
    }
    &mut items[..kept]
}

/// Like [`retain_in_place`], for the items whose flag in `passed` is set. Use it when the test reads
/// much memory: in one loop with the moves, each read would wait to learn where the last item went.
#[inline(always)]
pub(crate) fn retain_passed<'a, T: Copy>(
    items: &'a mut [T],
    passed: &[bool; BATCH],
) -> &'a mut [T] {
    let mut passed = passed.iter();
    retain_in_place(items, |_| passed.next() == Some(&true))
}

/// A queue of overlap tests, each between one of `probes` and one of `targets`.
pub(super) struct OverlapBatch<'a, 'f, const N: usize> {
    probes: &'a [GridEntry<N>],
    targets: &'a [GridEntry<N>],
    /// The hierarchy over `targets`.
    crowds: &'a Crowds<N>,
    /// Each test has the position of its probe in the upper half, and that of its target in the lower.
    tests: [u64; BATCH],
    len: usize,
    /// The overlapping pairs. They go to `found` in long batches, whose cache misses overlap better.
    hits: [[ProxyId; 2]; BATCH],
    hit_count: usize,
    found: &'a mut Found<'f>,
}

impl<'a, 'f, const N: usize> OverlapBatch<'a, 'f, N> {
    pub(super) fn new(
        probes: &'a [GridEntry<N>],
        (targets, crowds): (&'a [GridEntry<N>], &'a Crowds<N>),
        found: &'a mut Found<'f>,
    ) -> Self {
        Self {
            probes,
            targets,
            crowds,
            tests: [0; BATCH],
            len: 0,
            hits: [[ProxyId::NONE; 2]; BATCH],
            hit_count: 0,
            found,
        }
    }

    /// Queues a test of `probe` against each of `targets` that it may overlap.
    #[inline(always)]
    pub(super) fn add(&mut self, probe: usize, targets: Range<usize>) -> ControlFlow<()> {
        if self.crowds.narrows(targets.end - targets.start) {
            return self.add_narrowed(probe, targets, &|_| true);
        }
        self.add_all(probe, targets)
    }

    /// Like [`add`](Self::add), for those of `targets` that are `wanted`.
    #[inline(always)]
    pub(super) fn add_if(
        &mut self,
        probe: usize,
        targets: Range<usize>,
        wanted: impl Fn(usize) -> bool,
    ) -> ControlFlow<()> {
        if self.crowds.narrows(targets.len()) {
            return self.add_narrowed(probe, targets, &wanted);
        }
        self.add_each(probe, targets, wanted)
    }

    #[cold]
    fn add_narrowed(
        &mut self,
        probe: usize,
        targets: Range<usize>,
        wanted: &dyn Fn(usize) -> bool,
    ) -> ControlFlow<()> {
        let (crowds, proxy) = (self.crowds, &self.probes[probe].proxy);
        crowds.narrow(proxy, targets, &mut |it| self.add_each(probe, it, wanted))
    }

    #[inline(always)]
    fn add_each(
        &mut self,
        probe: usize,
        targets: Range<usize>,
        wanted: impl Fn(usize) -> bool,
    ) -> ControlFlow<()> {
        for target in targets {
            self.add_all(probe, target..target + usize::from(wanted(target)))?;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn add_all(&mut self, probe: usize, mut targets: Range<usize>) -> ControlFlow<()> {
        loop {
            if self.len > BATCH - STRIDE {
                self.test()?;
            }
            let first = (probe as u64) << 32 | targets.start as u64;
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

    /// Runs the queued tests, and passes the remaining hits to `found`, each with its probe first.
    pub(super) fn finish(&mut self) -> ControlFlow<()> {
        self.test()?;
        (self.found)(&mut self.hits[..core::mem::take(&mut self.hit_count)])
    }

    #[inline(never)]
    fn test(&mut self) -> ControlFlow<()> {
        let tests = &mut self.tests[..core::mem::take(&mut self.len)];
        let (probes, targets, mut passed) = (self.probes, self.targets, [false; BATCH]);
        let entries = |test: u64| {
            (
                &probes[(test >> 32) as usize],
                &targets[test as u32 as usize],
            )
        };
        for (test, passes) in tests.iter().zip(&mut passed) {
            let (probe, target) = entries(*test);
            *passes = probe.proxy.overlaps(&target.proxy);
        }
        let tests = retain_passed(tests, &passed);
        if self.hit_count + tests.len() > BATCH {
            (self.found)(&mut self.hits[..core::mem::take(&mut self.hit_count)])?;
        }
        for (test, hit) in tests.iter().zip(&mut self.hits[self.hit_count..]) {
            let (probe, target) = entries(*test);
            *hit = [probe.id, target.id];
        }
        self.hit_count += tests.len();
        ControlFlow::Continue(())
    }
}

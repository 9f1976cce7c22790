//! What a function collects while it runs, and hands to the world when it ends.
//!
//! Each batch of rows has buffers of its own, which are merged in row order. So the result does not
//! show which thread had which batch.

use core::any::Any;
use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::thread;

use super::context::Context;
use crate::parallel::batches::Batches;
use crate::storage::cell::PlanCell;
use crate::world::World;
use crate::world::buffers::Shrink;

/// How the rows of one run are divided.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub(crate) batches: usize,
    /// One thread takes the batches in row order, so they may share a buffer.
    pub(crate) in_order: bool,
}

impl Split {
    /// The number of buffers for what only has to stay in order.
    pub(super) fn overlapping(self) -> usize {
        if self.in_order { 1 } else { self.batches }
    }
}

/// The buffers of one parameter.
pub(crate) trait Effect: Any + Shrink {
    /// Whether the result shows where batches begin, so that one thread must make them too.
    fn shows_batches(&self) -> bool {
        false
    }

    /// Whether another parameter may be borrowing what a flush writes, until the function ends.
    fn must_wait(&self) -> bool {
        false
    }

    /// Makes room for a run that is divided. Without this call a run is one batch.
    fn split(&mut self, split: Split);

    /// Hands over what was collected. With nothing collected it does not touch the world. After a panic
    /// another call goes on with the rest.
    ///
    /// # Safety
    /// `context` is that of the run which filled the buffers, and is still valid. If the effect
    /// [must wait](Self::must_wait), no item that reads the world's data is in use.
    unsafe fn flush(&mut self, context: Context);
}

/// The position of an `E` among the [`Effects`] of one function.
pub struct EffectId<E>(usize, PhantomData<fn() -> E>);

impl<E> Clone for EffectId<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for EffectId<E> {}

struct Slot {
    /// Used only in a run, since its world may shrink it.
    effect: Arc<PlanCell<dyn Effect>>,
    shows_batches: bool,
    /// Its parameter is in a `ParamSet`, which flushes it again and again, and so it is never divided.
    in_set: bool,
}

/// The effects of one function, in the order of its parameters.
///
/// Invariant: the effect at an `EffectId<E>` is an `E`.
#[derive(Default)]
pub(crate) struct Effects(Vec<Slot>);

impl Effects {
    pub(super) fn add<E: Effect>(&mut self, world: &mut World, effect: E) -> EffectId<E> {
        self.0.push(Slot {
            shows_batches: effect.shows_batches(),
            effect: world.shrinkable(effect),
            in_set: false,
        });
        EffectId(self.0.len() - 1, PhantomData)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Notes that the effects from `first` on belong to a `ParamSet`.
    pub(super) fn put_in_set(&mut self, first: usize) {
        self.0[first..].iter_mut().for_each(|it| it.in_set = true);
    }

    pub(super) fn show_batches(&self) -> bool {
        self.0.iter().any(|it| !it.in_set && it.shows_batches)
    }

    /// The address of an effect, given an id of this list. It lasts as long as the list.
    #[inline]
    pub(super) fn get<E>(&self, id: &EffectId<E>) -> *mut E {
        self.0[id.0].effect.as_ptr().cast()
    }

    /// # Safety
    /// No item of the function is in use.
    pub(super) unsafe fn split(&self, split: Split) {
        for slot in self.0.iter().filter(|it| !it.in_set) {
            // SAFETY: only items borrow an effect, and the caller has ended them.
            unsafe { slot.effect.write() }.split(split);
        }
    }

    /// # Safety
    /// No item of these effects is in use, and the contract of [`Effect::flush`] holds.
    pub(super) unsafe fn flush(&self, effects: Range<usize>, context: Context) {
        for slot in &self.0[effects] {
            // SAFETY: the caller has ended the items that borrow this effect, and passes their context.
            unsafe { slot.effect.write().flush(context) };
        }
    }

    /// Flushes those that need not [wait](Effect::must_wait).
    ///
    /// # Safety
    /// No item of these effects is in use, and `context` is that of their run.
    pub(super) unsafe fn flush_early(&self, effects: Range<usize>, context: Context) {
        for slot in &self.0[effects] {
            // SAFETY: the caller has ended the items that borrow this effect.
            let effect = unsafe { slot.effect.write() };
            if !effect.must_wait() {
                // SAFETY: the context is that of the run, and other items do not matter to this effect.
                unsafe { effect.flush(context) };
            }
        }
    }
}

/// Calls `flush` after work that has ended in this way. A `flush` that panics is called again until it
/// returns. The first panic is passed on at the end.
pub(crate) fn flush_after<T>(mut outcome: thread::Result<T>, flush: impl Fn()) -> T {
    while let Err(payload) = catch_unwind(AssertUnwindSafe(&flush)) {
        outcome = outcome.and(Err(payload));
    }
    outcome.unwrap_or_else(|payload| resume_unwind(payload))
}

/// One batch's buffer, which has its cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Buffer<T>(UnsafeCell<T>);

impl<T> AsMut<T> for Buffer<T> {
    fn as_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }
}

/// A `T` for each batch of the current run. They keep their memory from run to run.
///
/// Invariant: `count` is at least 1, and at most the length of `all`.
pub struct Buffers<T> {
    all: Vec<Buffer<T>>,
    count: usize,
}

// SAFETY: `&self` gives only raw pointers. Whoever uses one has that buffer alone, as under a lock.
unsafe impl<T: Send> Sync for Buffers<T> {}

impl<T: Default> Default for Buffers<T> {
    fn default() -> Self {
        Self {
            all: vec![Buffer::default()],
            count: 1,
        }
    }
}

impl<T: Default> Buffers<T> {
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Gives the run `count` buffers, or one if that is zero.
    pub(super) fn set_count(&mut self, count: usize) {
        if count > self.all.len() {
            // The number of batches follows the rows, and a few more rows should not allocate.
            let len = count.next_multiple_of(Batches::FEWEST);
            self.all.resize_with(len, Buffer::default);
        }
        self.count = count.max(1);
    }

    /// The buffer of a batch. If the run has only one, all batches share it.
    #[inline(always)]
    pub(super) fn of(&self, batch: usize) -> *mut T {
        // SAFETY: by the invariant, `count - 1` is a position in `all`.
        unsafe { self.all.get_unchecked(batch.min(self.count - 1)) }
            .0
            .get()
    }

    /// The buffers of the current run, in row order.
    pub(super) fn in_use(&mut self) -> &mut [Buffer<T>] {
        &mut self.all[..self.count]
    }

    /// Lets `merge` empty each buffer that has something, in row order, and ends the run.
    ///
    /// One that held far more than the others gives its memory back, since in time a burst would
    /// come to each of them.
    pub(super) fn drain(&mut self, len: impl Fn(&T) -> usize, mut merge: impl FnMut(&mut T)) {
        let total: usize = self.in_use().iter_mut().map(|it| len(it.as_mut())).sum();
        let burst = 64 + 4 * total / self.count;
        for buffer in self.in_use().iter_mut().map(AsMut::as_mut) {
            let len = len(buffer);
            if len > 0 {
                merge(buffer);
            }
            if len > burst {
                *buffer = T::default();
            }
        }
        self.count = 1;
    }
}

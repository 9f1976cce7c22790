//! `Scratch`.

use core::fmt;
use core::ops::{Deref, DerefMut};

use super::{Param, ParamError, Run, Setup, Visit, batch_of};
use crate::meta::system::{Access, Own};
use crate::system::context::Context;
use crate::system::effects::{Buffers, Effect, EffectId, Split};
use crate::world::buffers::Shrink;

/// A parameter for a `Vec<T>` that is empty at each call, and keeps its memory. It conflicts with nothing.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Samples(Vec<u32>);
/// #[component] struct Median(u32);
///
/// #[system]
/// fn find_median(samples: &Samples, median: &mut Median, mut sorted: Scratch<u32>) {
///     sorted.extend(&samples.0);
///     sorted.sort_unstable();
///     median.0 = sorted[sorted.len() / 2];
/// }
/// ```
pub struct Scratch<'w, T>(&'w mut Vec<T>);

/// For calling a system's function by hand. It empties the vector.
impl<'w, T> From<&'w mut Vec<T>> for Scratch<'w, T> {
    #[inline(always)]
    fn from(values: &'w mut Vec<T>) -> Self {
        values.clear();
        Self(values)
    }
}

impl<T> Deref for Scratch<'_, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        self.0
    }
}

impl<T> DerefMut for Scratch<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Scratch<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The vector of each batch.
pub struct ScratchBuffers<T>(Buffers<Vec<T>>);

impl<T: Send + 'static> Shrink for ScratchBuffers<T> {
    fn shrink_to_fit(&mut self) {
        self.0 = Buffers::default();
    }
}

impl<T: Send + 'static> Effect for ScratchBuffers<T> {
    fn split(&mut self, split: Split) {
        self.0.set_count(split.overlapping());
    }

    unsafe fn flush(&mut self, _: Context) {
        self.0.drain(Vec::len, Vec::clear);
    }
}

// SAFETY: an item is one of the function's own buffers.
unsafe impl<T: Send + 'static> Param for Scratch<'_, T> {
    const ACCESS: Access = Access::Own(Own::Scratch);
    type Terms = ();
    type State = EffectId<ScratchBuffers<T>>;
    type Lease = *const ScratchBuffers<T>;
    type Item<'a> = Scratch<'a, T>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        setup
            .meta
            .effects
            .add(setup.world, ScratchBuffers(Buffers::default()))
    }

    #[inline]
    unsafe fn lease(id: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        Ok(run.meta.effects.get(id))
    }

    #[inline(always)]
    unsafe fn item<'a>(lease: Self::Lease, visit: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        // SAFETY: the buffers outlast the lease, and change only while no item is in use. Items of one
        // batch come in turn, and batches overlap only if each has a buffer of its own.
        unsafe { &mut *(*lease).0.of(batch_of(&visit)) }.into()
    }
}

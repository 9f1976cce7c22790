//! Measuring a function from outside.
//!
//! A [`Metered`] wraps a [`DynSystemFn`], and passes every call on. So the executor knows nothing of
//! measuring, pays nothing while there is none, and fuses and splits as it always does.

use core::any::Any;
use core::mem;
use core::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use core::time::Duration;
use std::time::Instant;

use super::dyn_function::{BatchPart, DynSystemFn};
use super::param::{ParamError, Run};
#[cfg(feature = "tracing")]
use super::spans::Spans;
use crate::error::SystemError;
use crate::query::state::TableList;

/// Reads the clock, except on WebAssembly, where there may be none and all times are zero.
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(cfg!(not(target_family = "wasm")).then(Instant::now))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

/// Where a system ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Thread {
    /// On the thread that called the solver.
    Caller,
    /// On the thread with this index in the rayon pool.
    Worker(usize),
    /// On more than one: it was split, or its runs went to different threads.
    Several,
}

/// The threads that have worked on a function: none, one, or several.
#[derive(Default)]
struct Visitors(AtomicUsize);

impl Visitors {
    const NONE: usize = 0;
    const OUTSIDE_THE_POOL: usize = 1;
    const FIRST_WORKER: usize = 2;
    const SEVERAL: usize = usize::MAX;

    fn current() -> usize {
        rayon_core::current_thread_index()
            .map_or(Self::OUTSIDE_THE_POOL, |index| Self::FIRST_WORKER + index)
    }

    fn add_current(&self) {
        let current = Self::current();
        if self.0.load(Relaxed) != current
            && (self.0)
                .compare_exchange(Self::NONE, current, Relaxed, Relaxed)
                .is_err()
        {
            self.0.store(Self::SEVERAL, Relaxed);
        }
    }

    /// Gives the threads so far, and forgets them. Call it on the thread that called the solver.
    fn take(&mut self) -> Option<Thread> {
        match mem::take(self.0.get_mut()) {
            Self::NONE => None,
            Self::SEVERAL => Some(Thread::Several),
            only if only == Self::current() => Some(Thread::Caller),
            only => Some(Thread::Worker(only.saturating_sub(Self::FIRST_WORKER))),
        }
    }
}

/// What a function, or all those of a system, did in one call of a solver.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
    pub(crate) time: Duration,
    pub(crate) runs: u64,
    /// The number of entities visited. `None` unless the function is per-entity.
    pub(crate) entities: Option<u64>,
    pub(crate) thread: Option<Thread>,
}

impl Reading {
    /// Joins the readings of two functions of one system, which are parts of the same runs.
    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            time: self.time + other.time,
            runs: self.runs.max(other.runs),
            entities: self
                .entities
                .into_iter()
                .chain(other.entities)
                .reduce(|a, b| a + b),
            thread: match (self.thread, other.thread) {
                (Some(a), Some(b)) if a != b => Some(Thread::Several),
                (a, b) => a.or(b),
            },
        }
    }
}

/// A function, with what it has done since the last reading.
pub(crate) struct Metered {
    inner: Box<dyn DynSystemFn>,
    per_entity: bool,
    runs: u64,
    nanos: AtomicU64,
    entities: AtomicU64,
    visitors: Visitors,
    #[cfg(feature = "tracing")]
    spans: Spans,
}

impl Metered {
    /// The meter in `slot`. If there is none, this wraps the function there in one.
    pub(super) fn install(slot: &mut Box<dyn DynSystemFn>, per_entity: bool) -> &mut Self {
        if Self::find(slot).is_none() {
            *slot = Box::new(Self {
                inner: mem::replace(slot, Box::new(Vacant)),
                per_entity,
                runs: 0,
                nanos: AtomicU64::new(0),
                entities: AtomicU64::new(0),
                visitors: Visitors::default(),
                #[cfg(feature = "tracing")]
                spans: Spans::NONE,
            });
        }
        Self::find(slot).expect("a meter was just installed")
    }

    /// Puts the unwrapped function back in `slot`.
    pub(super) fn remove(slot: &mut Box<dyn DynSystemFn>) {
        if let Some(meter) = Self::find(slot) {
            *slot = mem::replace(&mut meter.inner, Box::new(Vacant));
        }
    }

    fn find(slot: &mut Box<dyn DynSystemFn>) -> Option<&mut Self> {
        (&mut **slot as &mut dyn Any).downcast_mut()
    }

    /// Closes the current spans, and uses `spans` from now on.
    #[cfg(feature = "tracing")]
    pub(crate) fn trace(&mut self, spans: Spans) {
        self.spans = spans;
    }

    /// What the function has done since the last reading. Call it on the thread that called the solver.
    pub(crate) fn take_reading(&mut self) -> Reading {
        #[cfg(feature = "tracing")]
        self.trace(Spans::NONE);
        Reading {
            time: Duration::from_nanos(mem::take(self.nanos.get_mut())),
            runs: mem::take(&mut self.runs),
            entities: self.per_entity.then(|| mem::take(self.entities.get_mut())),
            thread: self.visitors.take(),
        }
    }

    fn charge(&self, stopwatch: Stopwatch) {
        self.nanos
            .fetch_add(stopwatch.elapsed().as_nanos() as u64, Relaxed);
        self.visitors.add_current();
    }

    /// Measures the start of a run. A run that its parameters refuse does not count.
    fn start<T>(
        &mut self,
        work: impl FnOnce(&mut dyn DynSystemFn) -> Result<T, ParamError>,
    ) -> Result<T, ParamError> {
        #[cfg(feature = "tracing")]
        let _entered = self.spans.start_run().clone().entered();
        let stopwatch = Stopwatch::start();
        let result = work(&mut *self.inner)?;
        self.charge(stopwatch);
        self.runs += 1;
        Ok(result)
    }
}

impl DynSystemFn for Metered {
    unsafe fn check(&mut self, run: &Run) -> Result<(), ParamError> {
        // SAFETY: `inner` has the same contract, and gets the caller's run unchanged.
        unsafe { self.inner.check(run) }
    }

    unsafe fn call(&mut self, run: &Run, errors: &mut Vec<SystemError>) -> Result<u32, ParamError> {
        // SAFETY: the caller's run is valid for `inner` throughout. A per-entity call is a successful
        // `begin` and then one sweep.
        unsafe {
            if !self.per_entity {
                return self.start(|inner| inner.call(run, errors));
            }
            self.begin(run)?;
            self.sweep(run, &BatchPart::ALL, errors);
            Ok(0)
        }
    }

    unsafe fn begin(&mut self, run: &Run) -> Result<(), ParamError> {
        // SAFETY: `inner` has the same contract, and gets the caller's run unchanged.
        self.start(|inner| unsafe { inner.begin(run) })
    }

    fn tables(&self) -> &TableList {
        self.inner.tables()
    }

    unsafe fn sweep(&self, run: &Run, part: &BatchPart, errors: &mut Vec<SystemError>) {
        // SAFETY: `count` has the contract of `sweep`, which the caller keeps. It comes first, since a
        // visit may change what matches.
        let count = unsafe { self.inner.count(run, &part.range) };
        self.entities.fetch_add(count as u64, Relaxed);
        #[cfg(feature = "tracing")]
        let _entered = self.spans.run().enter();
        let stopwatch = Stopwatch::start();
        // SAFETY: `inner` has the same contract, and gets the caller's run and part unchanged.
        unsafe { self.inner.sweep(run, part, errors) };
        self.charge(stopwatch);
    }
}

/// A placeholder for a function that is being moved into or out of a meter.
struct Vacant;

impl DynSystemFn for Vacant {
    unsafe fn check(&mut self, _: &Run) -> Result<(), ParamError> {
        unreachable!("the function is put back before anything runs")
    }

    unsafe fn call(&mut self, _: &Run, _: &mut Vec<SystemError>) -> Result<u32, ParamError> {
        unreachable!("the function is put back before anything runs")
    }
}

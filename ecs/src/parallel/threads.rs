//! Whether the code that is running on this thread may use others.
//!
//! The answer is kept with the thread, and not passed along, so that it reaches every route to the
//! pool: a query of the world, `run_system`, a queued closure, or another solver.

use core::cell::Cell;

/// Which threads work may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Threads {
    /// Those of the current rayon pool.
    Pool,
    /// Only this one, since that is faster. A solver inside chooses for itself.
    Caller,
    /// Only this one, whatever a solver inside chooses.
    Serial,
}

thread_local!(static CURRENT: Cell<Threads> = const { Cell::new(Threads::Pool) });

/// Puts the earlier choice back when it is dropped.
#[must_use]
pub(crate) struct ThreadScope(Threads);

impl Threads {
    #[inline]
    pub(crate) fn current() -> Self {
        CURRENT.get()
    }

    /// How many threads work may use now.
    #[inline]
    pub(crate) fn available() -> usize {
        match Self::current() {
            Self::Pool => rayon_core::current_num_threads(),
            Self::Caller | Self::Serial => 1,
        }
    }

    /// Makes this the choice of the current thread, until the result is dropped.
    #[inline]
    pub(crate) fn enter(self) -> ThreadScope {
        ThreadScope(CURRENT.replace(self))
    }
}

impl Drop for ThreadScope {
    #[inline]
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

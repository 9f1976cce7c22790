//! When a resource last changed.

use std::sync::{Arc, Weak};

use crate::storage::ticks::{Cell, Tick};

/// The ticks of the latest writes to one resource.
#[derive(Clone, Copy, Default)]
pub struct Writes {
    last: Tick,
    /// The latest tick before `last`, so that a system's own write does not hide an earlier one from it.
    previous: Tick,
    /// No [`Rewritten`] of the resource is later, so most runs need not load theirs.
    rewritten: Tick,
}

impl Writes {
    /// Records a write. Only a run's first stores anything, so a loop need not reload the resource.
    #[inline(always)]
    pub(crate) fn record(&mut self, now: Tick) {
        if self.last < now {
            self.previous = core::mem::replace(&mut self.last, now);
        }
    }

    /// Whether a restore, or anyone but the step that has the tick `own`, has written after `since`.
    #[inline(always)]
    pub(crate) fn is_newer(&self, since: Tick, own: Tick, rewritten: &Rewritten) -> bool {
        let last = if self.last == own {
            self.previous
        } else {
            self.last
        };
        last > since || self.rewritten > since && rewritten.get() > since
    }

    pub(super) fn last(&self) -> Tick {
        self.last
    }

    /// Goes back to a snapshot's record, at the tick `now`.
    pub(super) fn restore(&mut self, last: Tick, now: Tick) {
        (self.last, self.previous, self.rewritten) = (last, Tick::NEVER, now);
    }
}

/// When a restore last changed a resource under one parameter.
///
/// A restore brings back the [`Writes`] of the snapshot, so that its own solver replays exactly. Another
/// solver has run since, and would take them for old. A function that is restored puts this back too.
#[derive(Default)]
pub struct Rewritten(Cell);

impl Rewritten {
    #[inline(always)]
    pub(crate) fn get(&self) -> Tick {
        self.0.get()
    }

    pub(crate) fn set(&self, tick: Tick) {
        self.0.put(tick);
    }
}

/// The [`Rewritten`] of each parameter that takes one resource.
#[derive(Default)]
pub(super) struct Watchers(Vec<Weak<Rewritten>>);

impl Watchers {
    pub(super) fn add(&mut self) -> Arc<Rewritten> {
        let rewritten = Arc::default();
        if self.0.len() == self.0.capacity() {
            self.0.retain(|it| it.strong_count() > 0);
        }
        self.0.push(Arc::downgrade(&rewritten));
        rewritten
    }

    pub(super) fn announce_restore(&self, now: Tick) {
        (self.0.iter().filter_map(Weak::upgrade)).for_each(|it| it.set(now));
    }
}

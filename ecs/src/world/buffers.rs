//! The buffers that systems keep between runs, as their world reaches them.

use std::sync::{Arc, Weak};

use crate::storage::cell::PlanCell;

/// Buffers that a burst can leave far larger than they need be.
pub(crate) trait Shrink: Send + Sync + 'static {
    /// Frees what it can, and changes no later result.
    fn shrink_to_fit(&mut self);
}

/// The buffers of the systems that were set up for one world.
///
/// Invariant: their owners use them only in a run of that world, or while they have it borrowed.
#[derive(Default)]
pub(super) struct SystemBuffers {
    all: Vec<Weak<PlanCell<dyn Shrink>>>,
    /// A run was in progress when they should have shrunk.
    pub(super) are_due: bool,
}

impl SystemBuffers {
    pub(super) fn add<T: Shrink>(&mut self, buffers: T) -> Arc<PlanCell<T>> {
        let buffers = Arc::new(PlanCell::new(buffers));
        self.list(Arc::<PlanCell<T>>::downgrade(&buffers));
        buffers
    }

    fn list(&mut self, buffers: Weak<PlanCell<dyn Shrink>>) {
        if self.all.len() == self.all.capacity() {
            self.all.retain(|it| it.strong_count() > 0);
            self.all.reserve(self.all.len());
        }
        self.all.push(buffers);
    }

    /// # Safety
    /// Their world is borrowed mutably, and has no run in progress.
    #[cold]
    pub(super) unsafe fn shrink(&mut self) {
        self.are_due = false;
        self.all.retain(|it| it.strong_count() > 0);
        self.all.shrink_to_fit();
        for buffers in self.all.iter().filter_map(Weak::upgrade) {
            // SAFETY: by the invariant and the caller's promise, no owner is using them.
            unsafe { buffers.write() }.shrink_to_fit();
        }
    }
}

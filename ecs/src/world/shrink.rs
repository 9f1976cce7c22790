//! Giving memory back.

use std::sync::Arc;

use super::World;
use super::buffers::Shrink;
use super::query_cache::QueryCache;
use super::structure::edges::TableEdges;
use crate::storage::cell::PlanCell;

impl World {
    /// Gives back the memory that a burst has left unused: that of entities, events, pairs and indexes,
    /// and the buffers of systems. It takes time in all that the world holds.
    ///
    /// It forgets the tables that are empty and sorts the free ids. So it changes later ids and the order of
    /// later rows, and programs that must agree call it at the same points. Inside a run, the buffers of
    /// systems and indexes shrink when the next one starts.
    pub fn shrink_to_fit(&mut self) {
        (self.edges, self.queries) = (TableEdges::default(), QueryCache::default());
        // SAFETY: the edges held every plan.
        unsafe { self.storage.shrink_to_fit() };
        self.shrink_children();
        self.hooks.shrink_to_fit();
        self.events.iter_mut().for_each(|log| log.shrink_to_fit());
        self.observers.shrink_to_fit(&self.storage);
        self.buffers.are_due = true;
        self.shrink_buffers_if_due();
    }

    /// Puts `buffers` where [`shrink_to_fit`](Self::shrink_to_fit) finds them. The caller may use them
    /// only in a run of this world, or while it has the world borrowed.
    pub(crate) fn shrinkable<T: Shrink>(&mut self, buffers: T) -> Arc<PlanCell<T>> {
        self.buffers.add(buffers)
    }

    #[inline]
    pub(super) fn shrink_buffers_if_due(&mut self) {
        if self.buffers.are_due && !self.is_running() {
            // SAFETY: no run is in progress, and `&mut self` bars other borrows of the world.
            unsafe { self.buffers.shrink() }
        }
    }
}

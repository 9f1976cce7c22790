//! The commands and the failures of hooks that are in progress, and what a chain of them may cost.

use core::mem;

use crate::error::Error;
use crate::storage::ComponentId;
use crate::world::buffers::Shrink;
use crate::world::depth::Depth;
use crate::world::queue::Queue;

/// What one chain may queue beyond the depth limit.
const CHAIN_LIMIT: Cost = Cost {
    commands: 4_000_000,
    bytes: 256 << 20,
};
/// What each live entity adds to that limit, so that a chain may run through the whole world.
const LIMIT_PER_ENTITY: Cost = Cost {
    commands: 16,
    bytes: 128,
};

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) commands: usize,
    pub(super) bytes: usize,
}

#[derive(Default)]
pub(in crate::world) struct Hooks {
    /// The commands that hooks have queued during the current call.
    pub(super) queue: Queue,
    /// Empty stacks, which keep their memory.
    pub(super) spare: Vec<Queue>,
    pub(super) depth: Depth,
    /// What the current chain has queued beyond the depth limit.
    pub(super) spent: Cost,
    /// The number of entities when the outermost call began to apply commands.
    pub(super) entities: usize,
    /// A chain was endless, so all commands are dropped until the outermost call returns.
    pub(super) stopping: bool,
    /// One of the current system's chains was endless, so its others may not pass the depth limit.
    pub(super) exhausted: bool,
    pub(in crate::world) failures: Vec<Error>,
    /// The observed components that the current insertion adds.
    pub(in crate::world) arriving: Vec<ComponentId>,
}

impl Hooks {
    /// Gives the commands that hooks left behind, which a restore voids.
    pub(in crate::world) fn take_pending(&mut self) -> Queue {
        mem::take(&mut self.queue)
    }

    pub(in crate::world) fn queue(&mut self) -> &mut Queue {
        &mut self.queue
    }

    pub(in crate::world) fn shrink_to_fit(&mut self) {
        self.queue.shrink_to_fit();
        self.spare = Vec::new();
        self.failures.shrink_to_fit();
    }

    /// Takes the failures from this position on, and lets the next system start afresh.
    #[inline]
    pub(in crate::world) fn end_system(&mut self, first: usize) -> impl Iterator<Item = Error> {
        self.exhausted = false;
        self.failures.drain(first.min(self.failures.len())..)
    }

    /// Adds to the cost of the current chain, and tells whether that is still within the limit.
    pub(super) fn charge(&mut self, cost: Cost) -> bool {
        let limit = |base: usize, each| base.saturating_add(self.entities.saturating_mul(each));
        self.spent.commands += cost.commands;
        self.spent.bytes = self.spent.bytes.saturating_add(cost.bytes);
        !self.exhausted
            && self.spent.commands <= limit(CHAIN_LIMIT.commands, LIMIT_PER_ENTITY.commands)
            && self.spent.bytes <= limit(CHAIN_LIMIT.bytes, LIMIT_PER_ENTITY.bytes)
    }
}

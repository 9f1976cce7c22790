//! Applying the commands of `on_insert` and `on_remove` hooks.

use core::mem;
use core::sync::atomic::Ordering::Relaxed;

use super::queue::Queue;
use super::{World, WorldId};
use crate::error::Error;
use crate::storage::ComponentId;

/// How many commands hooks may cause in one call, beyond those in proportion to the world's size.
const COMMAND_BUDGET: usize = 1_000_000;
const COMMANDS_PER_ENTITY: usize = 16;
/// Failures that nobody collects must not fill the memory.
const KEPT_FAILURES: usize = 1024;

#[derive(Default)]
pub(super) struct Hooks {
    queue: Queue,
    /// Takes the queue's place while that is applied, so that both keep their memory.
    spare: Queue,
    failures: Vec<Error>,
    /// The noisy components that the current insertion adds.
    pub(super) arriving: Vec<ComponentId>,
}

impl Hooks {
    /// Gives what hooks left undone or failed at, which a restore voids.
    pub(super) fn take_pending(&mut self) -> (Queue, Vec<Error>) {
        (mem::take(&mut self.queue), mem::take(&mut self.failures))
    }

    pub(super) fn queue(&mut self) -> &mut Queue {
        &mut self.queue
    }
}

/// Marks a world as applying hook commands. It holds the id, since a command may swap the world.
struct Applying(WorldId);

impl Drop for Applying {
    fn drop(&mut self) {
        self.0.applying_hooks().store(false, Relaxed);
    }
}

impl World {
    /// Takes the failures of the commands that hooks have queued: refused ones, and
    /// [`Error::EndlessHooks`].
    ///
    /// A solver reports them in its [`RunError`](crate::RunError), so only a program that calls the
    /// world directly needs this. The first 1,024 are kept.
    pub fn take_hook_failures(&mut self) -> Vec<Error> {
        mem::take(&mut self.hooks.failures)
    }

    #[inline]
    pub(crate) fn has_hook_failures(&self) -> bool {
        !self.hooks.failures.is_empty()
    }

    /// Ends a public call that may have run hooks.
    #[inline(always)]
    pub(crate) fn apply_hook_commands(&mut self) {
        if !self.hooks.queue.is_empty() {
            self.apply_hook_rounds();
        }
    }

    /// Drops the commands that hooks queued before a panic.
    pub(crate) fn drop_hook_commands(&mut self) {
        self.hooks.queue.clear();
    }

    fn apply_hook_rounds(&mut self) {
        if self.id.applying_hooks().swap(true, Relaxed) {
            return;
        }
        let applying = Applying(self.id.clone());
        let size = self.len() + self.hooks.queue.len();
        let budget = COMMAND_BUDGET.saturating_add(size.saturating_mul(COMMANDS_PER_ENTITY));
        let (mut commands, mut failures) = (0, Vec::new());
        while !self.hooks.queue.is_empty() {
            let mut round = mem::replace(&mut self.hooks.queue, mem::take(&mut self.hooks.spare));
            if commands + round.len() > budget {
                failures.insert(0, Error::EndlessHooks { commands });
                break;
            }
            commands += round.len();
            round.apply(self, &applying.0, &mut |error| failures.push(error));
            if self.id != applying.0 {
                return;
            }
            self.hooks.spare = round;
        }
        let room = KEPT_FAILURES.saturating_sub(self.hooks.failures.len());
        self.hooks.failures.extend(failures.into_iter().take(room));
    }
}

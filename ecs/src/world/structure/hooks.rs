//! Applying the commands of `on_insert` and `on_remove` hooks.
//!
//! Each call of the world applies the commands of its hooks before it returns, and so does each call
//! that those commands make. That recursion stops at [`MAX_DEPTH`]. There one loop follows the rest of
//! the chain in the same order, from a stack on the heap, and counts what it queues. An endless chain
//! always gets that deep, so a shallow cascade is never cut short, however wide it is.

use core::mem;

use super::hook_state::Cost;
use crate::error::Error;
use crate::world::World;
use crate::world::queue::{Emptied, Queue};

const MAX_DEPTH: u32 = 16;
/// Failures that the host never collects must not fill the memory.
const KEPT_FAILURES: usize = 1024;

impl World {
    /// Takes the failures of the commands that hooks have queued in the host's own calls: refused
    /// ones, and [`Error::EndlessHooks`].
    ///
    /// Those that are not taken come with the next [`RunError`](crate::RunError), as the host's. The
    /// first 1,024 are kept, and an [`Error::MoreFailures`] counts the rest.
    pub fn take_hook_failures(&mut self) -> Vec<Error> {
        mem::take(&mut self.hooks.failures)
    }

    /// Ends a public call that may have run hooks.
    #[inline(always)]
    pub(crate) fn apply_hook_commands(&mut self) {
        if !self.hooks.queue.is_empty() {
            self.follow_hooks();
        }
    }

    fn follow_hooks(&mut self) {
        let depth = self.hooks.depth.get();
        if depth > MAX_DEPTH {
            return;
        }
        if depth == 0 {
            self.hooks.entities = self.len();
            self.hooks.stopping = false;
            self.hooks.exhausted &= self.is_running();
        }
        let _level = self.hooks.depth.enter();
        let id = self.id.clone();
        let mut stack = self.hooks.spare.pop().unwrap_or_default();
        let guard = Emptied(&mut stack, self, &id);
        while guard.1.id == id
            && guard.1.stack_hook_commands(guard.0, depth)
            && let Some(outcome) = guard.0.apply_newest(guard.1, &id)
        {
            outcome.unwrap_or_else(|error| guard.1.note_hook_failure(error));
        }
        drop(guard);
        self.hooks.spare.push(stack);
    }

    /// Puts what hooks have just queued on top of `stack`, and tells whether the chain may go on.
    fn stack_hook_commands(&mut self, stack: &mut Queue, depth: u32) -> bool {
        let hooks = &mut self.hooks;
        let cost = Cost {
            commands: hooks.queue.len(),
            bytes: stack.stack_up(&mut hooks.queue),
        };
        if depth == 0 {
            hooks.spent = Cost::default();
        } else if depth == MAX_DEPTH && !hooks.stopping && !hooks.charge(cost) {
            (hooks.stopping, hooks.exhausted) = (true, true);
            let commands = hooks.spent.commands;
            self.note_hook_failure(Error::EndlessHooks { commands });
        }
        !self.hooks.stopping
    }

    /// A run collects every failure. Outside one, those beyond [`KEPT_FAILURES`] are only counted.
    fn note_hook_failure(&mut self, error: Error) {
        let is_kept = self.is_running() || matches!(error, Error::EndlessHooks { .. });
        let failures = &mut self.hooks.failures;
        if is_kept || failures.len() < KEPT_FAILURES {
            failures.push(error);
        } else if let Some(Error::MoreFailures { count }) = failures.last_mut() {
            *count += 1;
        } else {
            failures.push(Error::MoreFailures { count: 1 });
        }
    }
}

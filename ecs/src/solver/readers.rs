//! What switches and `when` blocks do to the readers of a function.

use crate::system::meta::SystemMeta;

/// The places of one function outside `on_start`.
#[derive(Clone, Copy, Default)]
pub(super) struct Places {
    pub(super) count: u32,
    /// How many were under a false `when` when they were last reached.
    muted: u32,
    /// The current run has reached one of them with its `when` blocks true.
    was_on: bool,
}

impl Places {
    /// Notes that a place was reached. The readers miss events only at the last place of a run, and
    /// only if all places are under a false `when`.
    pub(super) fn reach(&mut self, meta: &SystemMeta, was_muted: bool, muted: bool, is_last: bool) {
        self.muted = self.muted + u32::from(muted) - u32::from(was_muted);
        self.was_on |= !muted;
        if is_last && self.muted == self.count {
            meta.cursors.iter().for_each(|it| it.pass_over());
        }
    }

    /// Starts to count anew the places that are under a false `when`.
    pub(super) fn unmute(&mut self) {
        self.muted = 0;
    }

    pub(super) fn count_muted(&mut self, is_muted: bool) {
        self.muted += u32::from(is_muted);
    }

    /// Ends an update or a group. If the function was on, what was sent so far waits for its readers.
    pub(super) fn end_run(&mut self, meta: &SystemMeta, enabled: bool, is_update: bool) {
        let is_on = self.count == 0 || self.muted < self.count;
        let was_on = core::mem::take(&mut self.was_on) || is_update && is_on;
        if was_on && enabled {
            meta.cursors.iter().for_each(|it| it.keep());
        }
    }

    /// Pauses the readers of a disabled system, and closes those that will never run again.
    pub(super) fn tune(self, meta: &SystemMeta, enabled: bool, has_other_turn: bool) {
        for cursor in &meta.cursors {
            match (self.count > 0 || has_other_turn, enabled) {
                (false, _) => cursor.close(),
                (true, false) => cursor.pause(),
                (true, true) => cursor.resume(),
            }
        }
    }
}

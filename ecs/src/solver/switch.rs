//! Enabling and disabling systems, and what that does to their readers.

use core::ops::Range;

use super::machine::Core;
use super::program::{Gate, StepState, SystemSlot};
use crate::error::Error;
use crate::plan::graph::SystemId;
use crate::plan::system::Call;
use crate::plan::{Plan, SystemInfo};

/// The id of `system`, which must be an item of `plan`.
pub(super) fn id_in(plan: &Plan, system: SystemInfo) -> Result<SystemId, Error> {
    plan.find(system).ok_or(Error::WrongPlan {
        system: system.name(),
        solver: plan.name(),
    })
}

impl Core {
    pub(crate) fn system_mut(&mut self, id: SystemId) -> &mut SystemSlot {
        self.program.systems[id.index()].get_mut()
    }

    pub(crate) fn is_enabled(&self, id: SystemId) -> bool {
        // SAFETY: systems are written only during a run, which borrows the solver mutably.
        unsafe { self.program.systems[id.index()].read() }.enabled
    }

    pub(crate) fn set_enabled(&mut self, id: SystemId, enabled: bool) {
        let started = self.started;
        let system = self.system_mut(id);
        system.enabled = enabled;
        // A reader is paused only when a run finds it disabled, so a switch that is undone loses nothing.
        if enabled {
            system.tune_readers(started);
        }
        self.switched = true;
        self.program.edition.advance();
    }

    pub(super) fn tune_all_readers(&mut self) {
        self.program
            .systems
            .iter_mut()
            .for_each(|system| system.get_mut().tune_readers(self.started));
    }

    /// Ends an update or a group: what was sent so far waits for each reader that was on.
    #[inline]
    pub(super) fn keep_events(&mut self, is_update: bool) {
        for &index in &self.program.readers {
            let system = self.program.systems[index].get_mut();
            for (function, places) in system.instance.functions.iter().zip(&mut system.places) {
                let is_on = places.all == 0 || places.muted < places.all;
                let was_on = core::mem::take(&mut places.was_on) || is_update && is_on;
                if was_on && system.enabled {
                    function.memory().cursors.iter().for_each(|it| it.keep());
                }
            }
        }
    }
}

impl SystemSlot {
    /// Lets the readers hold events back only if they will run: not while the system is disabled, and
    /// not if `on_start`, which is over, was their only place.
    fn tune_readers(&mut self, started: bool) {
        let functions = self
            .instance
            .functions
            .iter()
            .zip(self.instance.desc.functions.iter().cycle())
            .zip(&self.places);
        for ((function, desc), places) in functions {
            let has_a_turn = places.all > 0
                || !started
                || matches!(desc.call, Call::Activate | Call::Deactivate);
            for cursor in &function.memory().cursors {
                match (has_a_turn, self.enabled) {
                    (false, _) => cursor.close(),
                    (true, false) => cursor.pause(),
                    (true, true) => cursor.resume(),
                }
            }
        }
    }

    /// Notes that one place of these functions was reached. Their readers miss events only at the last
    /// place of a run, and only if all their places are under a false `when`.
    pub(super) fn listen(
        &mut self,
        functions: Range<usize>,
        is_last: bool,
        place: &mut StepState,
        gate: Gate,
    ) {
        let muted = gate == Gate::Muted;
        let was_muted = core::mem::replace(&mut place.muted, muted);
        for (function, places) in self.instance.functions[functions.clone()]
            .iter()
            .zip(&mut self.places[functions])
        {
            places.muted = places.muted + u32::from(muted) - u32::from(was_muted);
            places.was_on |= !muted;
            if is_last && places.muted == places.all {
                function
                    .memory()
                    .cursors
                    .iter()
                    .for_each(|it| it.pass_over());
            }
        }
    }
}

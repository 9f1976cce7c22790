//! Running a system with the whole world to itself: an action, a switch, or a call of `run_system`.

use core::ops::Range;

use super::context::{Context, Input};
use super::instance::{Instance, functions_for};
use crate::error::SystemError;
use crate::meta::system::Call;
use crate::world::World;
use crate::world::queue::Queue;
use crate::world::run::{RunScope, WorldSwapped};

/// Where a system that runs alone gets its arguments, and leaves its effects.
pub(crate) struct Exclusive<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) run: &'a RunScope<'a>,
    pub(crate) input: Input,
    pub(crate) commands: &'a mut Queue,
    pub(crate) faults: &'a mut Vec<SystemError>,
}

impl Instance {
    /// Calls the functions in `due`, and leaves their commands queued. Gives the last one's answer,
    /// or `None` if a parameter has stopped the system.
    ///
    /// # Safety
    /// The system was set up for this world and has passed its check, and the input fits it.
    pub(crate) unsafe fn run_exclusive(
        &mut self,
        due: Range<usize>,
        with: &mut Exclusive<'_>,
    ) -> Result<Option<u32>, WorldSwapped> {
        for function in &self.functions[due.clone()] {
            (function.meta().indexes.iter()).for_each(|update| update(with.world));
        }
        let mut now = with.world.storage.take_ticks(1);
        let mut answer = Some(0);
        for index in due.clone() {
            // SAFETY: the context is used only during this turn of the loop.
            let world = unsafe { with.world.as_cell().detach() };
            let context = Context {
                world,
                input: with.input,
                commands: with.commands,
                now,
                seed: world.seed(),
            };
            // SAFETY: the caller vouches for the world and the input, `&mut World` grants every access,
            // and the world is checked after each function.
            answer = unsafe {
                if index == due.start && !self.is_ready(due.clone(), context, with.faults) {
                    return Ok(None);
                }
                self.functions[index].call(context, with.faults)
            };
            with.world.end_system(with.run, with.faults)?;
            self.note_hidden_changes(with.world);
            now = with.world.storage.renew_tick(now);
        }
        Ok(answer)
    }

    /// Calls `activate` or `deactivate` if it is due, and applies its commands. A method that a
    /// parameter stops stays due.
    ///
    /// # Safety
    /// The system was set up for this world and has passed its check. Any input will do, since these
    /// methods take none.
    pub(crate) unsafe fn set_active(
        &mut self,
        active: bool,
        with: &mut Exclusive<'_>,
    ) -> Result<(), WorldSwapped> {
        if core::mem::replace(&mut self.active, active) == active {
            return Ok(());
        }
        let call = if active {
            Call::Activate
        } else {
            Call::Deactivate
        };
        // SAFETY: the caller vouches for the world and the check, and these methods read no input.
        if unsafe { self.run_exclusive(functions_for(self.desc, call), with) }?.is_none() {
            self.active = !active;
        }
        with.world
            .apply_commands(with.commands, with.run, with.faults)
    }
}

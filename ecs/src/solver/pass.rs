//! One run of a solver: the steps that run alone, and the stages between them.

use core::mem;
use core::ops::Range;

use super::Executor;
use super::machine::Core;
use super::program::{Frame, Gate};
use crate::error::{Failure, Fault};
use crate::plan::graph::{Op, Repetition};
use crate::plan::system::Call;
use crate::query::split::Threads;
use crate::system::input::Input;
use crate::system::instance::functions_for;
use crate::world::queue::Queue;
use crate::world::run::RunScope;
use crate::world::time::Time;
use crate::world::{World, WorldId};

/// A system has put another world in the place of the solver's.
pub(super) struct Swapped;

/// Invariant: the input fits every step that is run, and `world` is the solver's until a method has
/// returned [`Swapped`] or panicked. After that only `finish` is called.
pub(super) struct Pass<'a> {
    core: &'a mut Core,
    world: &'a mut World,
    input: Input,
    scope: RunScope,
    /// Those that belong to no step.
    failures: Vec<Failure>,
    /// The world's own clock, while a block's has its place.
    outer_time: Option<Time>,
}

impl<'a> Pass<'a> {
    /// # Safety
    /// The invariant.
    #[inline]
    pub(super) unsafe fn new(
        core: &'a mut Core,
        world: &'a mut World,
        input: Input,
        scope: RunScope,
        failures: Vec<Failure>,
    ) -> Self {
        Self {
            core,
            world,
            input,
            scope,
            failures,
            outer_time: None,
        }
    }

    pub(super) fn run(&mut self, steps: Range<usize>) -> Result<(), Swapped> {
        self.settle();
        if self.core.switched {
            self.activate()?;
        }
        self.run_steps(steps)
    }

    /// Gives the failures, in plan order. A run that was cut short also drops its commands.
    pub(super) fn finish(mut self, cut_short: bool) -> Vec<Failure> {
        let (graph, program) = (self.core.graph, &mut self.core.program);
        if mem::take(program.faulted.get_mut()) || cut_short {
            for task in &mut program.tasks {
                let name = task
                    .calls
                    .as_ref()
                    .map_or(graph.name, |(system, _)| graph.systems[system.index()].name);
                let faults = task.state.get_mut().faults.drain(..);
                self.failures
                    .extend(faults.map(|fault| Failure::new(name, fault)));
            }
        }
        if cut_short {
            if self.world.id == self.core.world {
                self.outer_time
                    .into_iter()
                    .for_each(|time| *self.world.time_mut() = time);
                for system in &mut program.systems {
                    system.get_mut().instance.note_hidden_changes(self.world);
                }
                self.world.abandon_run(self.scope);
            }
            let queues = program
                .tasks
                .iter_mut()
                .map(|task| mem::take(&mut task.state.get_mut().commands));
            for mut queue in queues.collect::<Vec<_>>() {
                queue.discard(self.world, &self.core.world);
            }
        }
        self.failures
    }

    fn run_steps(&mut self, mut steps: Range<usize>) -> Result<(), Swapped> {
        while steps.start < steps.end {
            let (index, task) = (steps.start, &self.core.program.tasks[steps.start]);
            steps.start += 1;
            match (task.stage, task.step.op) {
                (Some(stage), _) => {
                    let (frame, stage) = (
                        self.frame(self.core.stages[stage].steps.clone()),
                        &mut self.core.stages[stage],
                    );
                    // SAFETY: the invariant, and nothing else is running.
                    unsafe { stage.run(&self.core.program, frame, self.core.executor) };
                    for &system in &stage.watchers {
                        let system = self.core.program.systems[system].get_mut();
                        system.instance.note_hidden_changes(self.world);
                    }
                    steps.start = stage.steps.end;
                }
                (None, Op::Apply) => self.apply(index)?,
                (None, Op::Loop { repetition, end }) => {
                    self.repeat(index, repetition, index + 1..end.index())?;
                    steps.start = end.index();
                }
                (None, Op::Run { .. } | Op::Test(..)) => {
                    self.call_alone(index)?;
                    self.settle();
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn frame(&mut self, steps: Range<usize>) -> Frame {
        let threads = if self.core.executor == Executor::Serial {
            Threads::One
        } else {
            Threads::Pool
        };
        let base = self.world.storage.take_ticks(steps.len());
        Frame {
            world: self.world,
            input: self.input,
            base,
            first: steps.start,
            threads,
        }
    }

    /// Calls the functions of a step that runs alone. Gives the last answer, and the step's gate.
    fn call_alone(&mut self, index: usize) -> Result<(u32, Gate), Swapped> {
        let (mut frame, program) = (self.frame(index..index + 1), &self.core.program);
        let task = &program.tasks[index];
        // SAFETY: the invariant, which is checked after each function, and nothing else is running.
        unsafe {
            let (state, gate, mut answer) = (task.state.write(), program.gate(task), 0);
            for function in program.admit(index, state, gate, &{ frame }) {
                answer = function
                    .call(frame.context(index, &mut state.commands), &mut state.faults)
                    .unwrap_or(0);
                program.note_faults(state);
                same_world(&*frame.world, &self.core.world)?;
                let world = &mut *frame.world;
                function.memory_mut().owed.note_hidden(world);
                (state.faults).extend(world.hook_failures_of(&self.scope).map(Fault::from));
                program.note_faults(state);
                frame.base = (*frame.world).storage.renew_tick(frame.base);
            }
            Ok((answer, gate))
        }
    }

    fn apply(&mut self, index: usize) -> Result<(), Swapped> {
        let program = &mut self.core.program;
        for position in 0..program.tasks[index].sources.len() {
            let source = program.tasks[index].sources[position];
            let state = program.tasks[source].state.get_mut();
            if !state.commands.is_empty() {
                apply(
                    &mut state.commands,
                    self.world,
                    &self.core.world,
                    &self.scope,
                    &mut state.faults,
                )?;
                *program.faulted.get_mut() |= !state.faults.is_empty();
            }
        }
        self.settle();
        Ok(())
    }

    fn repeat(
        &mut self,
        index: usize,
        repetition: Repetition,
        body: Range<usize>,
    ) -> Result<(), Swapped> {
        let (answer, gate) = self.call_alone(index)?;
        if gate != Gate::Open {
            let (frame, program) = (self.frame(0..0), &self.core.program);
            for index in body.filter(|index| program.tasks[*index].listens) {
                // SAFETY: nothing else is running, and a shut gate calls nothing.
                unsafe { program.admit(index, program.tasks[index].state.write(), gate, &frame) };
            }
            return Ok(());
        }
        let (around, outer_time) = (*self.world.time_mut(), self.outer_time);
        let passes = self.core.program.tasks[index]
            .state
            .get_mut()
            .block
            .passes(repetition, answer, around);
        for _ in 0..passes.count {
            if let Some(pace) = passes.pace {
                self.outer_time.get_or_insert(around);
                let state = self.core.program.tasks[index].state.get_mut();
                state.block.tick(pace, self.world.time_mut());
            }
            self.run_steps(body.clone())?;
        }
        if let Some(pace) = passes.pace {
            let state = self.core.program.tasks[index].state.get_mut();
            state.block.leave(pace, around, self.world.time_mut());
            self.outer_time = outer_time;
        }
        Ok(())
    }

    /// Calls `activate` or `deactivate` on each system that was switched since it last was.
    /// One that a parameter halts stays due.
    fn activate(&mut self) -> Result<(), Swapped> {
        let mut halted = false;
        for index in 0..self.core.program.systems.len() {
            let (frame, system) = (self.frame(0..1), self.core.program.systems[index].get_mut());
            if mem::replace(&mut system.instance.active, system.enabled) == system.enabled {
                continue;
            }
            let due = functions_for(
                system.instance.desc,
                if system.enabled {
                    Call::Activate
                } else {
                    Call::Deactivate
                },
            );
            let Some(function) = system.instance.functions[due].first_mut() else {
                continue;
            };
            let (mut commands, mut faults) = (Queue::default(), Vec::new());
            // SAFETY: the invariant. These methods take no input, and nothing else is running.
            let called = unsafe { function.call(frame.context(0, &mut commands), &mut faults) };
            same_world(self.world, &self.core.world)?;
            if called.is_none() {
                (system.instance.active, halted) = (!system.enabled, true);
            }
            system.instance.note_hidden_changes(self.world);
            apply(
                &mut commands,
                self.world,
                &self.core.world,
                &self.scope,
                &mut faults,
            )?;
            let name = self.core.graph.systems[index].name;
            self.failures
                .extend(faults.into_iter().map(|fault| Failure::new(name, fault)));
            self.settle();
        }
        self.core.switched = halted;
        Ok(())
    }

    #[inline]
    fn settle(&mut self) {
        self.world.settle(&self.core.program.tuples, |error| {
            self.failures
                .push(Failure::new(self.core.graph.name, error))
        });
    }
}

/// Applies one system's commands. What their hooks' commands are refused counts against it too.
fn apply(
    commands: &mut Queue,
    world: &mut World,
    id: &WorldId,
    scope: &RunScope,
    faults: &mut Vec<Fault>,
) -> Result<(), Swapped> {
    commands.apply(world, id, &mut |error| faults.push(error.into()));
    same_world(world, id)?;
    faults.extend(world.hook_failures_of(scope).map(Fault::from));
    Ok(())
}

fn same_world(world: &World, id: &WorldId) -> Result<(), Swapped> {
    if world.id == *id {
        Ok(())
    } else {
        Err(Swapped)
    }
}

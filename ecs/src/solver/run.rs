//! One run of a solver: its stages, and between them the steps that run alone.

use core::mem;
use core::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use super::blocks::BlockGate;
use super::stage::Stage;
use super::state::ScheduleState;
use super::steps::{Route, Steps};
use super::transitions::Update;
use crate::error::{Error, Failure, RunError};
use crate::parallel::tuner::Executor;
use crate::plan::graph::{Graph, Op, Repetition};
use crate::system::context::Input;
use crate::system::run_exclusive::Exclusive;
use crate::world::World;
use crate::world::queue::Queue;
use crate::world::run::{RunScope, WorldSwapped};
use crate::world::time::Time;

impl ScheduleState {
    /// Runs the phases, or the group at this position as written.
    ///
    /// # Errors
    /// Lists what failed.
    ///
    /// # Safety
    /// Every entry that is run fits `input`.
    pub unsafe fn run(
        &mut self,
        world: &mut World,
        group: Option<usize>,
        input: Input,
    ) -> Result<(), RunError> {
        let solver = self.graph.name;
        let wrong_world = || Failure::new(solver, Error::WrongWorld { solver });
        if world.id != self.world {
            return RunError::check(vec![wrong_world()]);
        }
        let (executor, _threads) = self.executor.enter();
        let mut failures = Vec::new();
        let last_frame = &mut self.last_frames[group.map_or(0, |group| group + 1)];
        let run = world.begin_run(&self.world, last_frame, &mut failures);
        if self.switched {
            self.steps.tune_readers(self.start.is_done);
        }
        let (starting, mut turn) = (group.is_none() && self.start.is_due, None);
        let section = group.map(|group| &self.graph.groups()[group]);
        let measurement = self
            .recorder
            .start_run(self.graph, section, &mut self.steps);
        let mut runner = Runner {
            graph: self.graph,
            steps: &mut self.steps,
            stages: &mut self.stages,
            executor,
            world,
            run: &run,
            input,
            failures,
            faulted: false,
            outer_time: None,
        };
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            runner.settle();
            if self.switched {
                self.switched = !runner.activate()?;
            }
            if let Some(group) = section {
                return runner.run_steps(group.steps());
            }
            let [_, steps] = self.graph.update_steps();
            if starting {
                let turn = turn.insert(self.start.begin(
                    self.graph,
                    self.layout,
                    runner.steps,
                    runner.world,
                ));
                runner.run_steps(turn.steps.clone())?;
                turn.end(runner.steps);
            }
            if runner.world.states.is_due() {
                self.transitions.run(&self.claim, &mut runner)?;
            }
            runner.run_steps(steps)
        }));
        let mut failures = runner.finish(!matches!(outcome, Ok(Ok(()))));
        if let Some(measurement) = measurement {
            self.recorder.end_run(measurement, &mut self.steps);
        }
        turn.iter_mut().for_each(|it| it.end(&mut self.steps));
        self.steps.end_run(group.is_none());
        if starting {
            self.steps.tune_readers(self.start.is_done);
        }
        match outcome {
            Ok(Ok(())) => {
                world.events.iter_mut().for_each(|log| log.end_run());
                world.observers.iter_mut().for_each(|(_, it)| it.end_run());
            }
            Ok(Err(WorldSwapped)) => failures.push(wrong_world()),
            Err(payload) => panic::resume_unwind(payload),
        }
        RunError::check(failures)
    }
}

/// Invariant: the input fits every step that is run, and `world` is the solver's until a method has
/// returned [`WorldSwapped`] or panicked. After that only `finish` is called.
struct Runner<'a> {
    graph: &'a Graph,
    steps: &'a mut Steps,
    stages: &'a mut [Stage],
    executor: Executor,
    world: &'a mut World,
    run: &'a RunScope<'a>,
    input: Input,
    /// The failures that belong to no step.
    failures: Vec<Failure>,
    /// Whether any step has faults.
    faulted: bool,
    /// The world's own clock, while a block's has its place.
    outer_time: Option<Time>,
}

impl Runner<'_> {
    fn run_steps(&mut self, mut steps: Range<usize>) -> Result<(), WorldSwapped> {
        while let Some(index) = steps.next() {
            let slot = &self.steps.slots[index];
            match (&slot.route, slot.step.op) {
                (&Route::Stage(stage), _) => {
                    let stage = &mut self.stages[stage];
                    // SAFETY: by the invariant the world is the solver's, and the input fits.
                    self.faulted |= unsafe {
                        stage.run(
                            self.graph,
                            self.steps,
                            self.world,
                            self.input,
                            self.executor,
                        )
                    };
                    steps.start = stage.steps.end;
                }
                (Route::Apply(_), _) => self.apply(index)?,
                (Route::Alone(_), Op::Loop { repetition, end }) => {
                    self.repeat(index, repetition, index + 1..end.index())?;
                    steps.start = end.index();
                }
                (Route::Alone(_), _) => {
                    self.call_alone(index, self.gate(index))?;
                    self.settle();
                }
            }
        }
        Ok(())
    }

    fn gate(&self, index: usize) -> BlockGate {
        // SAFETY: no step runs while the runner is between two.
        unsafe { self.steps.gate(index) }
    }

    /// Reaches a step under `gate`. If that is open, calls its functions alone, and gives the answer.
    fn call_alone(&mut self, index: usize, gate: BlockGate) -> Result<u32, WorldSwapped> {
        let slot = &mut self.steps.slots[index];
        let (Some(callee), state) = (&slot.callee, slot.state.get_mut()) else {
            return Ok(0);
        };
        let system = self.steps.systems[callee.system].get_mut();
        let (true, Route::Alone(tuner)) = (
            system.reach(callee, &mut state.muted, gate),
            &mut slot.route,
        ) else {
            return Ok(0);
        };
        let entities = self.world.len();
        let lap = tuner.start(self.executor, entities);
        let mut exclusive = Exclusive {
            world: self.world,
            run: self.run,
            input: self.input,
            // SAFETY: this is a run, and only the step uses its queue.
            commands: unsafe { state.commands.write() },
            faults: &mut state.faults,
        };
        // SAFETY: by the invariant the world is the solver's, and the input fits.
        let answer =
            unsafe { (system.instance).run_exclusive(callee.functions.clone(), &mut exclusive) }?;
        tuner.finish(lap, entities);
        self.faulted |= !state.faults.is_empty();
        Ok(answer.unwrap_or(0))
    }

    fn apply(&mut self, index: usize) -> Result<(), WorldSwapped> {
        let (earlier, rest) = self.steps.slots.split_at_mut(index);
        if let Route::Apply(sources) = &rest[0].route {
            for &source in sources {
                let state = earlier[source].state.get_mut();
                // SAFETY: this is a run, and the step that fills the queue has ended.
                let commands = unsafe { state.commands.write() };
                self.world
                    .apply_commands(commands, self.run, &mut state.faults)?;
                self.faulted |= !state.faults.is_empty();
            }
        }
        self.settle();
        Ok(())
    }

    fn repeat(
        &mut self,
        index: usize,
        repetition: Repetition,
        mut body: Range<usize>,
    ) -> Result<(), WorldSwapped> {
        let gate = self.gate(index);
        let answer = self.call_alone(index, gate)?;
        if gate != BlockGate::Open {
            return body.try_for_each(|step| self.call_alone(step, gate).map(drop));
        }
        let (around, outer_time) = (self.world.time(), self.outer_time);
        let state = self.steps.slots[index].state.get_mut();
        let passes = state.block.passes(repetition, answer, around);
        for _ in 0..passes.count {
            if let Some(pace) = passes.pace {
                self.outer_time.get_or_insert(around);
                let state = self.steps.slots[index].state.get_mut();
                state.block.tick(pace, self.world.time_mut());
            }
            self.run_steps(body.clone())?;
            if matches!(repetition, Repetition::While(_)) && !self.has_held(body.clone()) {
                break;
            }
        }
        if let Some(pace) = passes.pace {
            let state = self.steps.slots[index].state.get_mut();
            state.block.leave(pace, around, self.world.time_mut());
            self.outer_time = outer_time;
        }
        Ok(())
    }

    /// Whether the condition of the `repeat_while` with this body held in the last round.
    fn has_held(&mut self, body: Range<usize>) -> bool {
        let mut slots = self.steps.slots[body].iter_mut();
        let test = slots.find(|it| matches!(it.step.op, Op::Test(..) | Op::Decide(..)));
        test.is_some_and(|it| it.state.get_mut().gate == BlockGate::Open)
    }

    /// Activates or deactivates each system that was switched, and tells whether all have had their turn.
    fn activate(&mut self) -> Result<bool, WorldSwapped> {
        let mut all = true;
        for (index, scheduled) in self.graph.systems.iter().enumerate() {
            let system = self.steps.systems[index].get_mut();
            if system.instance.active == system.enabled {
                continue;
            }
            let mut faults = Vec::new();
            let mut exclusive = Exclusive {
                world: self.world,
                run: self.run,
                input: self.input,
                commands: &mut Queue::default(),
                faults: &mut faults,
            };
            // SAFETY: by the invariant the world is the solver's.
            unsafe { system.instance.set_active(system.enabled, &mut exclusive) }?;
            all &= system.instance.active == system.enabled;
            (self.failures).extend(
                faults
                    .into_iter()
                    .map(|fault| Failure::new(scheduled.name, fault)),
            );
            self.settle();
        }
        Ok(all)
    }

    #[inline]
    fn settle(&mut self) {
        self.world.settle(&self.steps.tuples, |error| {
            self.failures.push(Failure::new(self.graph.name, error));
        });
    }

    /// Gives the failures, in plan order. A run that was cut short also drops its commands.
    #[inline]
    fn finish(mut self, cut_short: bool) -> Vec<Failure> {
        if self.faulted || cut_short {
            for slot in &mut self.steps.slots {
                let name = slot
                    .callee
                    .as_ref()
                    .map_or(self.graph.name, |it| self.graph.systems[it.system].name);
                let faults = slot.state.get_mut().faults.drain(..);
                self.failures
                    .extend(faults.map(|fault| Failure::new(name, fault)));
            }
        }
        if cut_short {
            if self.run.check(self.world).is_ok() {
                if let Some(time) = self.outer_time {
                    *self.world.time_mut() = time;
                }
                for system in &mut self.steps.systems {
                    system.get_mut().instance.note_hidden_changes(self.world);
                }
            }
            let slots = self.steps.slots.iter_mut();
            // SAFETY: the run is still in progress, and all its steps have ended.
            let queues = slots.map(|it| mem::take(unsafe { it.state.get_mut().commands.write() }));
            self.world.abandon_run(self.run, queues.collect());
        }
        self.failures
    }
}

impl Update for Runner<'_> {
    fn world(&mut self) -> &mut World {
        self.world
    }

    fn run_steps(&mut self, steps: Range<usize>) -> Result<(), WorldSwapped> {
        Runner::run_steps(self, steps)
    }

    fn after_change(&mut self) -> Result<(), WorldSwapped> {
        let (solver, mut faults) = (self.graph.name, Vec::new());
        self.world.end_system(self.run, &mut faults)?;
        (self.failures).extend(faults.into_iter().map(|it| Failure::new(solver, it)));
        self.settle();
        Ok(())
    }

    fn fail(&mut self, error: Error) {
        self.failures.push(Failure::new(self.graph.name, error));
    }
}

//! The phases `entering` and `leaving`, and the order in which a change of state runs them.

use core::ops::Range;

use crate::error::Error;
use crate::plan::graph::{Graph, Transition};
use crate::world::World;
use crate::world::resource::Claim;
use crate::world::run::WorldSwapped;
use crate::world::states::{StateId, StatePattern};

/// The most requests that the changes of one update may make.
const MAX_CHAINED: usize = 100;

/// One `entering` or `leaving`.
struct StatePhase {
    is_entering: bool,
    pattern: &'static StatePattern,
    state: StateId,
    steps: Range<usize>,
}

/// All those of one solver, in plan order.
pub(super) struct Transitions(Box<[StatePhase]>);

/// What the changes need of the run that they are part of. After [`WorldSwapped`] nothing is called again.
pub(super) trait Update {
    fn world(&mut self) -> &mut World;

    fn run_steps(&mut self, steps: Range<usize>) -> Result<(), WorldSwapped>;

    /// Follows a change to the world that no system has made.
    fn after_change(&mut self) -> Result<(), WorldSwapped>;

    fn fail(&mut self, error: Error);
}

fn pattern_of(transition: &Transition) -> &'static StatePattern {
    (transition.pattern.downcast_ref()).expect("a transition is made from a pattern")
}

impl Transitions {
    /// Fails if another solver of `world` has phases for one of the states of `graph`.
    pub(super) fn check(graph: &Graph, world: &World) -> Result<(), Error> {
        (graph.transitions())
            .try_for_each(|(it, _)| world.states.check_unowned(pattern_of(it).state))
    }

    pub(super) fn new(graph: &Graph, world: &mut World, solver: &Claim) -> Self {
        let phases = graph.transitions().map(|(transition, steps)| {
            let pattern = pattern_of(transition);
            let state = world.add_state(pattern.state);
            world.states.claim(state, solver);
            StatePhase {
                is_entering: transition.is_entering,
                pattern,
                state,
                steps,
            }
        });
        Self(phases.collect())
    }

    /// Makes all the changes that are for `solver` to make.
    #[cold]
    pub(super) fn run(&self, solver: &Claim, update: &mut impl Update) -> Result<(), WorldSwapped> {
        update.world().states.begin_changes();
        let (own, mut chained) = (self.0.iter().map(|it| it.state), 0);
        while let Some(change) = update.world().next_change(solver, own.clone()) {
            chained += usize::from(change.is_chained);
            if change.is_chained && chained > MAX_CHAINED {
                if chained == MAX_CHAINED + 1 {
                    let state = (update.world().states.info(change.state).value.name)();
                    let requests = MAX_CHAINED;
                    update.fail(Error::EndlessStateChanges { state, requests });
                }
                continue;
            }
            let levels = update.world().states.levels(change.state);
            for level in levels.iter().rev() {
                self.run_phases(false, level, update)?;
            }
            for &state in levels.iter().rev().flatten() {
                let world = update.world();
                if world.states.is_entered(state) {
                    (world.states.info(state).despawn_scoped)(world);
                    update.after_change()?;
                }
            }
            update.world().write_states(change, &levels.concat());
            for level in &levels {
                let world = update.world();
                for &state in level {
                    if world.has_state(state) {
                        world.states.mark_entered(state);
                    }
                }
                self.run_phases(true, level, update)?;
            }
        }
        Ok(())
    }

    /// Runs each `entering`, or each `leaving`, that matches one of `states`.
    fn run_phases(
        &self,
        is_entering: bool,
        states: &[StateId],
        update: &mut impl Update,
    ) -> Result<(), WorldSwapped> {
        for phase in self.0.iter().filter(|it| it.is_entering == is_entering) {
            let world = update.world();
            if states.contains(&phase.state)
                && world.states.is_entered(phase.state)
                && (phase.pattern.matches)(world)
            {
                update.run_steps(phase.steps.clone())?;
            }
        }
        Ok(())
    }
}

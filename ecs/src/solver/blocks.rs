//! What `when`, `on_enter`, `on_exit`, `repeat`, `substeps` and `fixed` decide and remember.

use core::time::Duration;

use super::program::Gate;
use crate::plan::graph::{Count, Repetition, Test};
use crate::world::time::Time;

/// The memory of one block.
#[derive(Clone, Copy)]
pub(crate) struct BlockState {
    /// What its condition gave when it was last evaluated.
    held: bool,
    /// The clock inside `substeps` or `fixed`.
    clock: Time,
    /// The time that `fixed` has not yet turned into a step.
    unspent: Duration,
}

/// The passes of a loop in one call.
#[derive(Clone, Copy)]
pub(super) struct Passes {
    pub(super) count: u32,
    /// `None` for `repeat`, which keeps the clock around it.
    pub(super) pace: Option<Pace>,
}

#[derive(Clone, Copy)]
pub(super) struct Pace {
    delta: Duration,
    delta_secs: f32,
}

impl BlockState {
    pub(super) const NEW: Self = Self {
        held: false,
        clock: Time::START,
        unspent: Duration::ZERO,
    };

    #[inline]
    pub(super) fn judge(&mut self, test: Test, holds: bool) -> Gate {
        let held = core::mem::replace(&mut self.held, holds);
        match (test, held, holds) {
            (Test::When, _, true) | (Test::WhenNot, _, false) => Gate::Open,
            (Test::When | Test::WhenNot, ..) => Gate::Muted,
            (Test::OnEnter, false, true) | (Test::OnExit, true, false) => Gate::Open,
            (Test::OnEnter | Test::OnExit, ..) => Gate::Closed,
        }
    }

    /// Plans a loop whose condition, if it has one, gave `answer`, under the clock `outer`.
    pub(super) fn passes(&mut self, repetition: Repetition, answer: u32, outer: Time) -> Passes {
        let number = |count| match count {
            Count::Constant(count) => count,
            Count::Condition(_) => answer,
        };
        match repetition {
            Repetition::Repeat(count) => Passes {
                count: number(count),
                pace: None,
            },
            Repetition::Substeps(count) => {
                let count = number(count);
                let pace = outer.delta().checked_div(count).map(|delta| {
                    // The nanoseconds that do not divide keep this clock level with the outer one.
                    self.clock.add_elapsed(outer.delta() - delta * count);
                    Pace {
                        delta,
                        delta_secs: (f64::from(outer.delta_secs()) / f64::from(count)) as f32,
                    }
                });
                Passes { count, pace }
            }
            Repetition::Fixed { hz, max_steps } => {
                // Rounded down, so that a frame of 1 / hz seconds takes a step however it was rounded.
                let step = ((1e9 / hz) as u64).max(1);
                let unspent = self.unspent.as_nanos() + outer.delta().as_nanos();
                self.unspent = Duration::from_nanos((unspent % u128::from(step)) as u64);
                let count = (unspent / u128::from(step)).min(max_steps.into()) as u32;
                Passes {
                    count,
                    pace: Some(Pace {
                        delta: Duration::from_nanos(step),
                        delta_secs: hz.recip() as f32,
                    }),
                }
            }
        }
    }

    /// The block's clock for its next pass.
    pub(super) fn tick(&mut self, pace: Pace) -> Time {
        self.clock.advance(pace.delta, pace.delta_secs);
        self.clock
    }
}

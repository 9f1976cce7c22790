//! What guards such as `when`, and loops such as `fixed`, decide and remember.

use crate::plan::graph::{Count, Repetition, Test};
use crate::world::time::{Delta, FineDuration, Time};

/// Whether the steps under a guard run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BlockGate {
    Open,
    /// They do not, and events wait for their readers.
    Closed,
    /// They are under a false `when`, so their readers miss events.
    Muted,
}

/// The memory of one block.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct BlockState {
    /// What its condition gave when it was last evaluated.
    held: bool,
    /// The number and the total length of the steps of `substeps` or `fixed`.
    frame: u64,
    elapsed: FineDuration,
    /// The time that `fixed` has not yet turned into a step. It is less than one.
    unspent: FineDuration,
    /// The time that `fixed` has dropped.
    dropped: FineDuration,
}

/// The passes of a loop in one call.
#[derive(Clone, Copy)]
pub(super) struct Passes {
    pub(super) count: u32,
    /// `None` for `repeat`, which keeps the clock around it.
    pub(super) pace: Option<Pace>,
}

/// The steps of a block that has a clock of its own.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    delta: Delta,
    /// The part of a step that is left over, or `None` for `substeps`.
    overstep: Option<f32>,
}

impl BlockState {
    pub(super) const NEW: Self = Self {
        held: false,
        frame: 0,
        elapsed: FineDuration::ZERO,
        unspent: FineDuration::ZERO,
        dropped: FineDuration::ZERO,
    };

    /// The verdict of a guard that is itself under the gate `outer`.
    #[inline]
    pub(super) fn judge(&mut self, outer: BlockGate, test: Test, holds: bool) -> BlockGate {
        if outer != BlockGate::Open {
            return outer;
        }
        let held = core::mem::replace(&mut self.held, holds);
        match (test, held, holds) {
            (Test::When | Test::During, _, true) | (Test::WhenNot, _, false) => BlockGate::Open,
            (Test::When | Test::During | Test::WhenNot, ..) => BlockGate::Muted,
            (Test::OnEnter, false, true) | (Test::OnExit, true, false) => BlockGate::Open,
            (Test::While, _, true) => BlockGate::Open,
            (Test::OnEnter | Test::OnExit | Test::While, ..) => BlockGate::Closed,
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
            Repetition::While(count) => Passes { count, pace: None },
            Repetition::Substeps(count) => self.divide(outer.delta, number(count)),
            Repetition::Fixed { hz, max_steps } => self.spend(outer.delta.exact, hz, max_steps),
        }
    }

    fn divide(&mut self, frame: Delta, count: u32) -> Passes {
        let pace = frame.exact.0.checked_div(count.into()).map(|step| {
            // The units that do not divide keep this clock level with the outer one.
            self.elapsed.add(frame.exact.0 - step * u128::from(count));
            Pace {
                delta: Delta {
                    exact: FineDuration(step),
                    duration: frame.duration / count,
                    secs: (f64::from(frame.secs) / f64::from(count)) as f32,
                    secs_f64: frame.secs_f64 / f64::from(count),
                },
                overstep: None,
            }
        });
        Passes { count, pace }
    }

    fn spend(&mut self, frame: FineDuration, hz: f64, max_steps: u32) -> Passes {
        let step = FineDuration::period(hz);
        let total = self.unspent.0.saturating_add(frame.0);
        let (mut due, mut rest) = (total / step.0, total % step.0);
        if step.0 - rest < rounding_error(step, due + 1, frame) {
            (due, rest) = (due + 1, 0);
        }
        let count = due.min(max_steps.into());
        self.unspent = FineDuration(rest);
        self.dropped.add((due - count).saturating_mul(step.0));
        let overstep = (rest as f64 / step.0 as f64) as f32;
        Passes {
            count: count as u32,
            pace: Some(Pace {
                delta: Delta {
                    exact: step,
                    duration: step.floor(),
                    secs: hz.recip() as f32,
                    secs_f64: hz.recip(),
                },
                overstep: Some(overstep.min(1_f32.next_down())),
            }),
        }
    }

    /// Turns `time`, which is the clock around the block or that of its last pass, into that of the next.
    pub(super) fn tick(&mut self, pace: Pace, time: &mut Time) {
        self.frame = self.frame.wrapping_add(1);
        self.elapsed.add(pace.delta.exact.0);
        time.delta = pace.delta;
        time.frame = self.frame;
        time.elapsed = self.elapsed.round();
        time.elapsed_secs = self.elapsed.as_secs_f64();
        if let Some(overstep) = pace.overstep {
            (time.overstep, time.dropped) = (overstep, self.dropped.round());
            time.in_fixed = true;
        }
    }

    /// Puts the clock `outer` back in `time`, with the overstep and dropped time of the last `fixed` block.
    pub(super) fn leave(&self, pace: Pace, outer: Time, time: &mut Time) {
        let (overstep, dropped) = match pace.overstep {
            Some(overstep) => (overstep, self.dropped.round()),
            None => (time.overstep, time.dropped),
        };
        *time = Time { overstep, ..outer };
        if !outer.in_fixed {
            time.dropped = dropped;
        }
    }
}

/// How far `frame` may fall short of `count` steps only because the host had to round it.
///
/// A `Duration` cannot hold 1/60 s, and a frame of that length must still take one step of `fixed(60)`. So
/// each step that is no whole number of nanoseconds may lack one. The limits keep fast rates from gaining time.
fn rounding_error(step: FineDuration, count: u128, frame: FineDuration) -> u128 {
    let whole = step.0.is_multiple_of(FineDuration::PER_NANO);
    let nanos = if whole { 1 } else { count.min(8) };
    (nanos * FineDuration::PER_NANO).min(step.0.min(frame.0) / 2)
}

//! A countdown that its owner advances.

use core::time::Duration;

use crate::meta::keyed::keyed;

/// A countdown, once or repeating. Keep it in a component, a resource or a `Local`, and
/// [`tick`](Self::tick) it. It counts whole nanoseconds, so it never drifts from the sum of its ticks.
///
/// The default one finishes once, in its first tick.
///
/// ```
/// use std::time::Duration;
///
/// let mut reload = ecs::Timer::repeating(Duration::from_millis(100));
/// assert_eq!(reload.tick(Duration::from_millis(60)), 0);
/// assert_eq!(reload.tick(Duration::from_millis(270)), 3);
/// assert_eq!(reload.remaining(), Duration::from_millis(70));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("cooldown", "countdown"))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
pub struct Timer {
    duration: Duration,
    /// At most `duration`.
    elapsed: Duration,
    repeats: bool,
    finished: bool,
    /// The ticks of this round that may have been rounded down. Each lacks under a nanosecond.
    rounded: u32,
}

keyed!(built_in Timer);

impl Timer {
    /// A timer that finishes after `duration`, and then stands still.
    pub const fn once(duration: Duration) -> Self {
        Self {
            duration,
            elapsed: Duration::ZERO,
            repeats: false,
            finished: false,
            rounded: 0,
        }
    }

    /// A timer that finishes after each `period`, and carries the rest of a tick over. With a period of
    /// zero it finishes once in each tick.
    pub const fn repeating(period: Duration) -> Self {
        Self {
            repeats: true,
            ..Self::once(period)
        }
    }

    /// Advances it by `delta`, and gives how often it finished in that time, up to `u32::MAX`.
    pub fn tick(&mut self, delta: Duration) -> u32 {
        let remaining = self.remaining();
        if delta > Duration::from_micros(1) && !delta.subsec_nanos().is_multiple_of(1000) {
            self.rounded = self.rounded.saturating_add(1);
        }
        let lost = Duration::from_nanos(self.rounded.saturating_sub(1).into());
        if delta.saturating_add(lost) < remaining {
            (self.elapsed, self.finished) = (self.elapsed + delta, false);
            return 0;
        }
        self.rounded = 0;
        let was_finished = core::mem::replace(&mut self.finished, true);
        if !self.repeats {
            self.elapsed = self.duration;
            return u32::from(!was_finished);
        }
        let (beyond, period) = (
            delta.saturating_sub(remaining).as_nanos(),
            self.duration.as_nanos(),
        );
        if period == 0 {
            return 1;
        }
        self.elapsed = Duration::from_nanos_u128(beyond % period);
        (1 + beyond / period).try_into().unwrap_or(u32::MAX)
    }

    /// Whether it has finished: ever, or for a repeating timer in the last tick.
    pub const fn is_finished(&self) -> bool {
        self.finished
    }

    /// Starts it again from zero.
    pub const fn reset(&mut self) {
        (self.elapsed, self.finished, self.rounded) = (Duration::ZERO, false, 0);
    }

    /// Its duration, or its period.
    pub const fn duration(&self) -> Duration {
        self.duration
    }

    /// The time since it started or last repeated, up to its duration.
    pub const fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The time until it next finishes.
    pub const fn remaining(&self) -> Duration {
        self.duration.saturating_sub(self.elapsed)
    }

    /// The part of its duration that has elapsed, from 0 to 1. It is 1 for a duration of zero.
    pub fn fraction(&self) -> f32 {
        match self.duration {
            Duration::ZERO => 1.0,
            duration => self.elapsed.div_duration_f64(duration) as f32,
        }
    }
}

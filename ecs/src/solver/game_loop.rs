//! Advancing a world's time at a steady rate.

use core::time::Duration;
use std::time::Instant;

use crate::world::World;

/// What a [`GameLoop`] tells the time by. Implement it to drive a loop from a test or another host.
pub trait Clock {
    /// The time since any fixed moment.
    fn now(&mut self) -> Duration;

    /// Waits for about this long.
    fn sleep(&mut self, duration: Duration);
}

/// The operating system's monotonic clock, which starts when it is first read.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock(Option<Instant>);

impl Clock for SystemClock {
    fn now(&mut self) -> Duration {
        self.0.get_or_insert_with(Instant::now).elapsed()
    }

    fn sleep(&mut self, duration: Duration) {
        std::thread::sleep(duration);
    }
}

/// Paces frames at a target rate. Under load it drops frames, and never runs several to catch up.
///
/// ```
/// # use ecs::prelude::*;
/// # solver! { Game { jobs {} } }
/// # let mut world = World::new();
/// # let mut game = Game::new(&mut world)?;
/// let mut game_loop = GameLoop::with_rate(60.0);
/// for _ in 0..3 {
///     game_loop.tick(&mut world);
///     game.update(&mut world)?;
/// }
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "ScheduleRunner")]
pub struct GameLoop<C = SystemClock> {
    clock: C,
    period: Duration,
    max_delta: Duration,
    /// When the last frame was due.
    last: Option<Duration>,
    dropped: u64,
}

impl Default for GameLoop {
    fn default() -> Self {
        Self::new()
    }
}

impl GameLoop {
    /// A loop of 30 frames a second.
    pub fn new() -> Self {
        Self::with_rate(30)
    }

    /// A loop of `hz` frames a second.
    ///
    /// # Panics
    /// If `hz` is not a finite number above zero.
    pub fn with_rate(hz: impl Into<f64>) -> Self {
        let hz = hz.into();
        assert!(
            hz > 0.0 && hz.is_finite(),
            "a game loop's rate must be a finite number above zero, not {hz}"
        );
        let period = Duration::from_nanos(((1e9 / hz).ceil() as u64).max(1));
        Self {
            clock: SystemClock::default(),
            period,
            max_delta: Duration::from_millis(250),
            last: None,
            dropped: 0,
        }
    }
}

impl<C: Clock> GameLoop<C> {
    /// The same loop on another clock.
    pub fn with_clock<D: Clock>(self, clock: D) -> GameLoop<D> {
        GameLoop {
            clock,
            period: self.period,
            max_delta: self.max_delta,
            last: None,
            dropped: self.dropped,
        }
    }

    /// The same loop with another limit on the delta that it hands on after a stall. The default is 250 ms.
    ///
    /// A limit below the loop's period counts as the period. `Duration::MAX` hands on all time.
    #[must_use]
    pub fn with_max_delta(self, max_delta: Duration) -> Self {
        Self { max_delta, ..self }
    }

    /// Sleeps until the next frame is due, advances the world's time, and gives the delta.
    ///
    /// The first frame is due at once. The delta is one period, and one more for each frame that was
    /// dropped because this call came late. What exceeds the [limit](Self::with_max_delta) is never made up.
    pub fn tick(&mut self, world: &mut World) -> Duration {
        let now = self.clock.now();
        let mut delta = self.period;
        if let Some(last) = self.last {
            let passed = now.saturating_sub(last);
            if passed < self.period {
                self.clock.sleep(self.period - passed);
            } else {
                delta = passed
                    - Duration::from_nanos((passed.as_nanos() % self.period.as_nanos()) as u64);
                let missed = delta.as_nanos() / self.period.as_nanos() - 1;
                self.dropped = self
                    .dropped
                    .saturating_add(missed.try_into().unwrap_or(u64::MAX));
            }
        }
        self.last = Some(self.last.map_or(now, |last| last.saturating_add(delta)));
        let delta = delta.min(self.max_delta.max(self.period));
        world.advance_time(delta);
        delta
    }

    /// The time from one frame to the next.
    pub fn period(&self) -> Duration {
        self.period
    }

    /// How many frames were dropped so far.
    pub fn dropped_frames(&self) -> u64 {
        self.dropped
    }
}

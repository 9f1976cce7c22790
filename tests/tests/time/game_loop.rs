//! `GameLoop`, on a clock that only the test moves.

use std::cell::Cell;
use std::time::Duration;

use ecs::Clock;
use ecs::prelude::*;
use ecs_tests::panic_of;

/// Each sleep lasts `oversleep` too long.
struct TestClock<'a> {
    now: &'a Cell<Duration>,
    oversleep: Duration,
}

impl Clock for TestClock<'_> {
    fn now(&mut self) -> Duration {
        self.now.get()
    }

    fn sleep(&mut self, duration: Duration) {
        self.now.set(self.now.get() + duration + self.oversleep);
    }
}

/// Runs frames whose work takes so many milliseconds. Gives the start and the delta of each, and how
/// many frames were dropped.
fn play(game_loop: GameLoop, oversleep: u64, work: &[u64]) -> (Vec<(u128, u128)>, u64) {
    let (mut world, now) = (World::new(), Cell::new(Duration::ZERO));
    let oversleep = Duration::from_millis(oversleep);
    let mut game_loop = game_loop.with_clock(TestClock {
        now: &now,
        oversleep,
    });
    let frames = Vec::from_iter(work.iter().map(|work| {
        let (delta, start) = (game_loop.tick(&mut world), now.get());
        assert_eq!(world.resource::<Time>().unwrap().delta(), delta);
        now.set(start + Duration::from_millis(*work));
        (start.as_millis(), delta.as_millis())
    }));
    assert_eq!(world.resource::<Time>().unwrap().frame(), work.len() as u64);
    (frames, game_loop.dropped_frames())
}

#[test]
fn it_runs_thirty_frames_a_second_unless_told() {
    assert_eq!(play(GameLoop::new(), 0, &[5; 31]).0[30], (1000, 33));
    assert_eq!(
        play(GameLoop::with_rate(100), 0, &[5; 101]).0[100],
        (1000, 10)
    );
}

#[test]
fn under_load_it_drops_frames_and_never_hurries_to_catch_up() {
    let (frames, dropped) = play(GameLoop::with_rate(10), 0, &[0, 350, 0, 0, 0]);
    assert_eq!(
        frames,
        [(0, 100), (100, 100), (450, 250), (500, 100), (600, 100)]
    );
    assert_eq!(dropped, 2);
}

#[test]
fn the_delta_after_a_stall_is_capped_and_the_rest_is_never_made_up() {
    let (frames, dropped) = play(GameLoop::with_rate(50), 0, &[30_000, 0, 0]);
    assert_eq!(frames, [(0, 20), (30_000, 250), (30_020, 20)]);
    assert_eq!(dropped, 1499);
}

#[test]
fn the_cap_can_be_set() {
    for (cap, delta) in [(Duration::from_millis(70), 70), (Duration::MAX, 30_000)] {
        let game_loop = GameLoop::with_rate(50).with_max_delta(cap);
        assert_eq!(play(game_loop, 0, &[30_000, 0]).0[1].1, delta);
    }
}

#[test]
fn the_cap_is_never_below_the_loops_own_period() {
    let slow = || GameLoop::with_rate(1);
    for game_loop in [slow(), slow().with_max_delta(Duration::ZERO)] {
        let (frames, _) = play(game_loop, 0, &[0, 5000, 0]);
        assert_eq!(frames, [(0, 1000), (1000, 1000), (6000, 1000)]);
    }
}

#[test]
fn sleeping_too_long_adds_up_to_no_drift() {
    assert_eq!(
        play(GameLoop::with_rate(10), 7, &[20; 101]).0[100],
        (10_007, 100)
    );
}

#[test]
fn a_clock_that_jumps_to_its_end_or_runs_backwards_is_survived() {
    let (mut world, now) = (World::new(), Cell::new(Duration::from_secs(9)));
    let clock = TestClock {
        now: &now,
        oversleep: Duration::ZERO,
    };
    let mut game_loop = GameLoop::new().with_clock(clock);
    game_loop.tick(&mut world);
    now.set(Duration::ZERO);
    assert_eq!(game_loop.tick(&mut world), game_loop.period());
    now.set(Duration::MAX);
    assert_eq!(game_loop.tick(&mut world), Duration::from_millis(250));
}

#[test]
fn a_rate_that_is_not_a_positive_number_is_refused() {
    for rate in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(panic_of(|| GameLoop::with_rate(rate)).contains("above zero"));
    }
}

//! `ecs::Timer`.

use std::time::Duration;

use ecs::Timer;
use ecs::prelude::*;
use proptest::prelude::*;

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_timer_that_runs_once_finishes_once_until_it_is_reset() {
    let mut timer = Timer::once(4 * SECOND);
    for _ in 0..2 {
        assert_eq!((timer.tick(SECOND), timer.is_finished()), (0, false));
        assert_eq!((timer.fraction(), timer.remaining()), (0.25, 3 * SECOND));
        assert_eq!([9 * SECOND, SECOND].map(|it| timer.tick(it)), [1, 0]);
        assert!(timer.is_finished() && timer.elapsed() == timer.duration());
        timer.reset();
    }
}

#[test]
fn extreme_durations_neither_panic_nor_loop() {
    let ticks = |mut timer: Timer, delta| [(); 2].map(|()| timer.tick(delta));
    assert_eq!(ticks(Timer::default(), Duration::ZERO), [1, 0]);
    assert_eq!(ticks(Timer::repeating(Duration::ZERO), SECOND), [1, 1]);
    let (tiny, huge) = (Duration::from_nanos(1), Duration::MAX);
    assert_eq!(ticks(Timer::repeating(tiny), huge), [u32::MAX; 2]);
    assert_eq!(ticks(Timer::repeating(huge), huge - tiny), [0, 1]);
    assert_eq!(Timer::default().fraction(), 1.0);
}

#[test]
fn a_timer_in_a_fixed_block_keeps_step_with_its_clock() {
    #[component]
    struct Bell(Timer, u32);
    #[system]
    fn ring(bell: &mut Bell, time: Res<Time>) {
        bell.1 += bell.0.tick(time.delta());
        assert_eq!(u64::from(bell.1), time.elapsed().as_secs());
    }
    solver! { Game { jobs { fixed(60) { ring } } } }
    let mut world = World::new();
    let bell = world.spawn(Bell(Timer::repeating(SECOND), 0));
    let mut game = Game::new(&mut world).unwrap();
    for _ in 0..60 {
        world.advance_time(SECOND / 20);
        game.update(&mut world).unwrap();
    }
    assert_eq!(world.get::<Bell>(bell).unwrap().1, 3);
}

#[test]
fn frames_that_were_rounded_down_do_not_make_a_timer_late() {
    for rate in [7, 24, 30, 60, 144, 44_100] {
        let mut timer = Timer::repeating(SECOND);
        let finishes = (1..=3 * rate).filter(|_| timer.tick(SECOND / rate) == 1);
        assert_eq!(Vec::from_iter(finishes), [rate, 2 * rate, 3 * rate]);
    }
}

proptest! {
    #![proptest_config(ecs_tests::seeded(64))]

    #[test]
    fn a_repeating_timer_counts_the_same_however_time_is_cut(
        period in 1..50_u64,
        deltas in prop::collection::vec(0..120_u64, 0..20),
    ) {
        let (mut timer, mut total) = (Timer::repeating(Duration::from_nanos(period)), 0);
        for delta in deltas {
            let expected = (total + delta) / period - total / period;
            total += delta;
            prop_assert_eq!(u64::from(timer.tick(Duration::from_nanos(delta))), expected);
            prop_assert_eq!(timer.is_finished(), expected > 0);
            prop_assert_eq!(timer.elapsed(), Duration::from_nanos(total % period));
        }
    }
}

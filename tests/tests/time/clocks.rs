//! The clocks of `fixed` and `substeps`: their limits, their precision, and what they leave over.

use std::time::Duration;

use ecs::Error;
use ecs::prelude::*;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const SECOND: Duration = Duration::from_secs(1);

const fn millis(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// The clock at each run of `outer` and of `inner`. The latter comes with the number of the former.
#[resource(default)]
#[derive(Clone, Debug, Default, PartialEq)]
struct Seen {
    outer: Vec<Time>,
    inner: Vec<(usize, Time)>,
}

#[system]
fn outer(time: Res<Time>, mut seen: ResMut<Seen>) {
    seen.outer.push(*time);
}

#[system]
fn inner(time: Res<Time>, seen: ResMut<Seen>) {
    let seen = seen.into_inner();
    seen.inner.push((seen.outer.len(), *time));
}

/// Runs a frame for each delta. Gives what the systems saw, and the world's clock at the end.
macro_rules! play {
    ($deltas:expr => $($jobs:tt)*) => {{
        solver! { Game { jobs { $($jobs)* } } }
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        for delta in $deltas {
            world.advance_time(delta);
            game.update(&mut world).unwrap();
        }
        (world.resource::<Seen>().unwrap().clone(), *world.resource::<Time>().unwrap())
    }};
}

fn frames(count: usize) -> impl Iterator<Item = Duration> {
    std::iter::repeat_n(FRAME, count)
}

/// Frames of up to 30 ms.
fn uneven(count: usize) -> impl Iterator<Item = Duration> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| Duration::from_nanos(random.u64(..30_000_000)))
}

impl Seen {
    fn inner_runs_on_every(&self, nth: usize) -> bool {
        let places = self.inner.iter().map(|(place, _)| *place);
        places.eq((nth..=self.outer.len()).step_by(nth))
    }
}

#[test]
fn a_fast_rate_loses_no_time_at_60_frames_a_second() {
    let (seen, time) = play!(frames(60) => fixed(1000) { outer });
    assert_eq!((seen.outer.len(), time.dropped()), (1000, Duration::ZERO));
}

#[test]
fn the_default_limit_is_8_steps_or_an_eighth_of_a_second() {
    let (seen, time) = play!([10 * SECOND] => fixed(1000) { outer });
    assert_eq!((seen.outer.len(), time.dropped()), (125, millis(9875)));
    let (seen, time) = play!([10 * SECOND] => fixed(10) { outer });
    assert_eq!((seen.outer.len(), time.dropped()), (8, millis(9200)));
    let (seen, time) = play!([SECOND / 8; 8] => fixed(100) { outer });
    assert_eq!((seen.outer.len(), time.dropped()), (100, Duration::ZERO));
}

#[test]
fn a_block_inside_a_slow_one_drops_nothing_by_default() {
    schedule! { Fast { fixed(60) { inner } } }
    let (seen, _) = play!([SECOND; 3] => fixed(0.5) { repeat(1) { Fast } });
    assert_eq!(seen.inner.len(), 120);
}

#[test]
fn the_plan_shows_each_limit() {
    solver! { Game { jobs { fixed(1000) { outer }, fixed(2) { fixed(60) { inner } } } } }
    let plan = Game::PLAN.to_string();
    for (hz, limit) in [(1000, 125), (2, 8), (60, 30)] {
        let block = format!("fixed({hz}, max_steps = {limit})");
        assert!(plan.contains(&block), "{plan}");
    }
}

#[test]
fn steps_are_exact_and_add_up_to_whole_seconds() {
    let (seen, time) = play!(frames(6000) => fixed(60) { outer, substeps(7) { inner } });
    assert_eq!(time.delta_secs_f64(), FRAME.as_secs_f64());
    assert_eq!(time.elapsed_secs_f64(), (6000 * FRAME).as_secs_f64());
    assert_eq!(seen.outer[0].delta_secs_f64(), 1.0 / 60.0);
    assert_eq!(seen.outer[0].elapsed_secs_f64(), 1.0 / 60.0);
    assert_eq!(seen.inner[0].1.delta_secs_f64(), 1.0 / 60.0 / 7.0);
    for second in 1..=100 {
        for time in [seen.outer[second * 60 - 1], seen.inner[second * 420 - 1].1] {
            assert_eq!(time.elapsed(), SECOND * second as u32);
            assert_eq!(time.elapsed_secs_f64(), second as f64);
        }
    }
}

#[test]
fn a_slower_block_inside_another_keeps_its_beat() {
    let (seen, _) = play!(frames(6000) => fixed(60) { outer, fixed(20) { inner } });
    assert!(seen.outer.len() == 6000 && seen.inner_runs_on_every(3));
    let (seen, _) = play!(uneven(6000) => fixed(59.94) { outer, fixed(59.94 / 17.0) { inner } });
    assert!(seen.inner_runs_on_every(17));
    let (seen, _) =
        play!(uneven(2000) => fixed(60) { substeps(17) { outer, fixed(20) { inner } } });
    assert!(seen.inner_runs_on_every(51));
    let (seen, _) = play!([SECOND / 60; 2000] => substeps(7) { outer, fixed(60) { inner } });
    assert!(seen.inner_runs_on_every(7));
}

#[test]
fn a_faster_block_inside_another_takes_the_same_steps_in_each() {
    let (seen, _) = play!(frames(600) => fixed(7) { outer, fixed(700) { inner } });
    let places = seen.inner.iter().map(|(place, _)| *place);
    assert!(places.eq((1..=70).flat_map(|place| [place; 100])));
}

#[test]
fn steps_and_what_is_left_or_dropped_add_up_to_the_hosts_time() {
    let check = |hz: f64, (seen, time): (Seen, Time)| {
        let stepped = seen.outer.last().unwrap().elapsed() + time.dropped();
        let total = stepped.as_secs_f64() + f64::from(time.overstep()) / hz;
        let drift = total - time.elapsed_secs_f64();
        assert!(drift.abs() < 5e-8, "{drift} s at {hz} Hz");
    };
    let days = || uneven(20_000).map(|delta| delta * 1009);
    check(60.0, play!(uneven(20_000) => fixed(60) { outer }));
    check(60.0, play!(days() => fixed(60, max_steps = 1) { outer }));
    check(
        144.0,
        play!(uneven(9000) => substeps(7) { fixed(144) { outer } }),
    );
    check(
        59.94,
        play!(uneven(9000) => fixed(59.94) { substeps(3) { outer } }),
    );
    check(44_100.0, play!(frames(100) => fixed(44_100) { outer }));
}

#[test]
fn a_frame_that_is_a_few_rounded_steps_long_takes_them_all() {
    let (seen, _) = play!([SECOND / 60 * 5; 100] => outer, fixed(60) { inner });
    let places = seen.inner.iter().map(|(place, _)| *place);
    assert!(places.eq((1..=100).flat_map(|place| [place; 5])));
}

#[test]
fn the_overstep_is_what_the_last_block_left_and_stays_below_one() {
    let (seen, time) = play!([millis(25), millis(100)] =>
        outer, fixed(10) {}, outer.again(), substeps(2) { fixed(5) {} });
    let oversteps = seen.outer.iter().map(Time::overstep);
    assert_eq!(Vec::from_iter(oversteps), [0.0, 0.25, 0.125, 0.25]);
    assert_eq!(time.overstep(), 0.625);

    let (seen, time) = play!([SECOND - Duration::from_nanos(1)] => fixed(1) { outer });
    assert!(seen.outer.is_empty() && (0.999..1.0).contains(&time.overstep()));
}

#[test]
fn dropped_time_is_the_blocks_own_inside_it_and_the_outer_blocks_after_it() {
    let (seen, time) = play!([millis(350); 2] => fixed(10, max_steps = 1) {
        substeps(1) { fixed(100, max_steps = 4) { inner }, outer }
    });
    let dropped = |time: &Time| time.dropped().as_millis();
    assert_eq!(Vec::from_iter(seen.outer.iter().map(dropped)), [200, 500]);
    assert_eq!([0, 4].map(|at| dropped(&seen.inner[at].1)), [60, 120]);
    assert_eq!(dropped(&time), 500);

    let (_, time) = play!([millis(150)] => fixed(10) { fixed(4) { inner } });
    assert_eq!(time.overstep(), 0.5);
}

#[test]
fn extreme_rates_and_deltas_do_not_overflow() {
    let deltas = [Duration::ZERO, Duration::MAX, Duration::MAX, Duration::ZERO];
    let (seen, time) = play!(deltas => fixed(1e300, max_steps = 2) { outer });
    assert_eq!((seen.outer.len(), time.dropped()), (4, Duration::MAX));
    let (seen, _) = play!([SECOND; 3] => fixed(1e-300) { outer });
    assert!(seen.outer.is_empty());
}

#[test]
fn a_snapshot_holds_what_was_left_over_and_dropped() -> Result<(), Error> {
    solver! { Game { jobs {
        outer,
        fixed(60, max_steps = 1) { substeps(7) { fixed(144) { inner } } },
    } } }
    let run = |game: &mut Game, world: &mut World| {
        for delta in uneven(50) {
            world.advance_time(delta);
            game.update(world).unwrap();
        }
        world.resource::<Seen>().unwrap().clone()
    };
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    run(&mut game, &mut world);
    let snapshot = game.snapshot(&world)?;
    let first = run(&mut game, &mut world);
    assert!(first.outer[50].dropped() > Duration::ZERO);
    game.restore(&mut world, &snapshot)?;
    assert_eq!(run(&mut game, &mut world), first);
    Ok(())
}

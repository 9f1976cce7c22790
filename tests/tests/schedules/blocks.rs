//! `when`, `on_enter`, `on_exit`, `repeat`, `substeps` and `fixed`.

use std::time::Duration;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, noting, on_every_executor};

/// What the conditions answer.
#[resource(default)]
#[derive(Default)]
struct Dial(u32);

#[condition]
fn on(dial: Res<Dial>) -> bool {
    dial.0 > 0
}

#[condition]
fn high(dial: Res<Dial>) -> bool {
    dial.0 > 1
}

#[condition]
fn dial(dial: Res<Dial>) -> u32 {
    dial.0
}

noting! { #[system] a, b; }

#[system]
fn zero(mut setting: ResMut<Dial>) {
    setting.0 = 0;
}

/// Notes the delta, the elapsed time and the frame.
#[system]
fn clock(time: Res<Time>, mut log: ResMut<Log>) {
    assert!((time.delta_secs() - time.delta().as_secs_f32()).abs() < 1e-6);
    log.note(format!(
        "{}/{}/{}",
        time.delta().as_millis(),
        time.elapsed().as_millis(),
        time.frame()
    ));
}

/// The log of each frame, given its setting of the dial and its length in milliseconds.
macro_rules! frames {
    ($dials:expr, $millis:expr => $($jobs:tt)*) => {{
        solver! { Game { jobs { $($jobs)* } } }
        on_every_executor(|executor| {
            let mut world = World::new();
            let mut game = Game::new(&mut world).unwrap();
            game.set_executor(executor);
            Vec::from_iter($dials.into_iter().zip($millis).map(|(setting, millis)| {
                world.insert_resource(Dial(setting));
                world.advance_time(Duration::from_millis(millis));
                game.update(&mut world).unwrap();
                Log::take(&mut world)
            }))
        })
    }};
}

#[test]
fn when_runs_its_list_while_the_condition_holds_and_nests() {
    let log = frames!([0, 1, 2], 0.. => when(on) { a, when(high) { a.again() } }, when(!on) { b });
    assert_eq!(log, ["b", "a", "a a"]);
}

#[test]
fn on_enter_and_on_exit_run_when_the_condition_turns() {
    let log = frames!([1, 1, 0, 0, 1], 0.. => on_enter(on) { a }, on_exit(on) { b });
    assert_eq!(log, ["a", "", "b", "", "a"]);
    assert_eq!(frames!([0, 0], 0.. => on_exit(on) { b }), ["", ""]);
}

#[test]
fn a_condition_is_evaluated_once_at_its_place() {
    assert_eq!(
        frames!([1], 0.. => when(on) { zero, a }, when(on) { b }),
        ["a"]
    );
    assert_eq!(frames!([3], 0.. => repeat(dial) { zero, a }), ["a a a"]);
    assert_eq!(
        frames!([1], 0.. => repeat(3) { when(on) { a }, zero }),
        ["a"]
    );
}

#[test]
fn repeat_takes_a_literal_a_constant_or_a_condition_and_keeps_the_clock() {
    const TWICE: u32 = 2;
    assert_eq!(
        frames!([0, 2], 0.. => repeat(dial) { a, b }),
        ["", "a b a b"]
    );
    assert_eq!(
        frames!([0], [8] => repeat(TWICE) { repeat(1) { clock } }),
        ["8/8/1 8/8/1"]
    );
}

#[test]
fn substeps_divides_the_delta_on_a_clock_of_its_own() {
    let log = frames!([2, 1], [100, 30] => substeps(dial) { clock }, clock.again());
    assert_eq!(log, ["50/50/1 50/100/2 100/100/1", "30/130/3 30/130/2"]);
}

#[test]
fn zero_substeps_run_nothing() {
    assert_eq!(
        frames!([0], [100] => substeps(dial) { a }, substeps(0) { clock }, b),
        ["b"]
    );
}

#[test]
fn fixed_carries_what_is_left_over_to_the_next_frame() {
    let log = frames!(0.., [60, 60, 190, 0] => fixed(10) { clock });
    assert_eq!(log, ["", "100/100/1", "100/200/2 100/300/3", ""]);
}

#[test]
fn fixed_takes_at_most_its_most_steps_and_drops_the_rest() {
    assert_eq!(
        frames!(0.., [5000, 0, 100] => fixed(10) { a }),
        ["a a a a a a a a", "", "a"]
    );
    assert_eq!(
        frames!(0.., [5000, 0] => fixed(10, max_steps = 2) { a }),
        ["a a", ""]
    );
}

#[test]
fn substeps_inside_fixed_divide_its_step() {
    let log =
        frames!(0.., [130] => fixed(10) { substeps(2) { clock }, clock.again() }, clock.again());
    assert_eq!(log, ["50/50/1 50/100/2 100/100/1 130/130/1"]);
}

#[test]
fn fixed_under_a_false_when_saves_up_no_time() {
    assert_eq!(
        frames!([0, 0, 1], [500, 500, 100] => when(on) { fixed(10) { a } }),
        ["", "", "a"]
    );
}

#[test]
fn a_fractional_rate_is_kept() {
    assert_eq!(
        frames!(0.., [1000; 4] => fixed(0.5) { a }),
        ["", "a", "", "a"]
    );
}

#[derive(Default)]
struct Steps(u32);

#[system]
impl Steps {
    fn update(&mut self, time: Res<Time>) {
        assert!(time.delta_secs().is_finite());
        self.0 += 1;
    }
}

solver! { Stepping { jobs { fixed(60) { Steps } } group divided { substeps(3) { Steps } } } }

#[test]
fn frames_of_one_step_take_one_step_each_however_they_are_rounded() -> Result<(), Error> {
    for delta in [
        Duration::from_secs(1) / 60,
        Duration::from_secs_f64(1.0 / 60.0),
        Duration::from_secs_f32(1.0 / 60.0),
    ] {
        let mut world = World::new();
        let mut game = Stepping::new(&mut world)?;
        for frame in 1..=600 {
            world.advance_time(delta);
            game.update(&mut world)?;
            assert_eq!(game.system_mut::<Steps>().0, frame);
        }
    }
    Ok(())
}

#[test]
fn zero_and_enormous_deltas_neither_hang_nor_overflow() -> Result<(), Error> {
    let mut world = World::new();
    let mut game = Stepping::new(&mut world)?;
    for (delta, steps) in [
        (Duration::ZERO, 3),
        (Duration::MAX, 11),
        (Duration::MAX, 11),
    ] {
        game.system_mut::<Steps>().0 = 0;
        world.advance_time(delta);
        game.update(&mut world)?;
        game.divided(&mut world)?;
        assert_eq!(game.system_mut::<Steps>().0, steps);
    }
    assert_eq!(world.resource::<Time>().unwrap().elapsed(), Duration::MAX);
    Ok(())
}

#[test]
fn a_disabled_condition_answers_false() -> Result<(), Error> {
    solver! { Game { jobs { when(on) { a }, when(!on) { b }, repeat(dial) { a.again() } } } }
    let mut world = World::new();
    world.insert_resource(Dial(1));
    let mut game = Game::new(&mut world)?;
    game.disable::<on>();
    game.disable::<dial>();
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "b");
    Ok(())
}

#[test]
fn blocks_hold_actions_in_the_other_phases() -> Result<(), Error> {
    noting! { #[solver_action] show, hide; }
    solver! { Game { on_jobs_complete { when(on) { repeat(2) { show } }, when(!on) { hide } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    game.update(&mut world)?;
    world.insert_resource(Dial(1));
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "hide show show");
    Ok(())
}

#[test]
fn a_condition_inside_a_block_that_does_not_run_is_not_evaluated() {
    let log = frames!([2, 0, 2], 0.. => when(on) { on_enter(high) { a }, on_exit(high) { b } });
    assert_eq!(log, ["a", "", ""]);
}

#[test]
fn fixed_counts_the_delta_each_time_that_it_is_reached() {
    assert_eq!(frames!(0.., [50] => repeat(2) { fixed(10) { a } }), ["a"]);
}

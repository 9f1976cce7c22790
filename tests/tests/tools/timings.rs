//! Times are only ever checked from below, against a sleep, or against each other.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::sleep;
use std::time::Duration;

use ecs::prelude::*;
use ecs::{Thread, Timing};

use crate::item;

const NAP: Duration = Duration::from_millis(2);
const EXECUTORS: [Executor; 3] = [Executor::Serial, Executor::Parallel, Executor::Auto];

#[component]
struct Position(u64);
#[component]
struct Velocity(u64);
#[component]
struct Frozen;
#[component(sparse)]
struct Sleepy;
#[component]
struct Missing;
#[configuration(default)]
#[derive(Default)]
struct Naps(u32);

#[system(without(Frozen))]
fn fall(velocity: &mut Velocity) {
    velocity.0 += 1;
}

#[system]
fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 = position.0 * 3 + velocity.0;
}

#[system(with(Sleepy))]
fn doze(_position: &mut Position) {
    sleep(NAP);
}

#[system(changed(Velocity))]
fn react(_entity: Entity) {}

#[system]
fn lonely(_missing: Single<&Missing>) {}

#[solver_action]
fn nap(naps: Res<Naps>) {
    assert!(naps.0 < 100, "too many naps");
    sleep(NAP * naps.0);
}

#[solver_action]
fn draw(_position: &Position) {}

#[condition]
fn never() -> bool {
    false
}

#[system]
fn guarded() {}

#[derive(Default)]
struct Census(u64);

#[system]
impl Census {
    fn pre(&mut self) {
        sleep(NAP);
    }
    fn for_each(&mut self, _velocity: &Velocity) {
        self.0 += 1;
    }
    fn post(&mut self) {
        sleep(NAP);
    }
}

solver! {
    Game {
        jobs { fall, advance, doze, react, lonely, when(never) { guarded }, repeat(3) { Census } }
        on_jobs_complete { nap }
        group graphics { draw }
    }
}

solver! { Other { jobs { fall } } }

/// `moving` entities of which the first and the last are sleepy, and 7 frozen ones.
fn start(moving: u64) -> (World, Game) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..moving).map(|i| (Position(i), Velocity(0))));
    world.spawn_batch((0..7).map(|i| (Position(i), Velocity(0), Frozen)));
    for entity in [entities[0], entities[entities.len() - 1]] {
        world.insert(entity, Sleepy).unwrap();
    }
    let game = Game::new(&mut world).unwrap();
    (world, game)
}

fn timing(game: &Game, name: &str) -> Option<Timing> {
    game.timings().of(item::<Game>(name))
}

#[test]
fn timings_are_off_until_started_and_after_being_stopped() {
    let (mut world, mut game) = start(10);
    game.update(&mut world).unwrap();
    assert_eq!(game.timings().iter().count(), 0);
    assert!(game.timings().update().is_none());
    assert!(game.timings().to_string().contains("start_timings"));

    game.start_timings();
    game.update(&mut world).unwrap();
    game.stop_timings();
    game.update(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(timing(&game, "fall").unwrap().samples(), 1);
    assert_eq!(game.timings().update().unwrap().samples(), 1);

    game.start_timings();
    assert!(timing(&game, "fall").is_none());
    game.update(&mut world).unwrap();
    assert_eq!(timing(&game, "fall").unwrap().entities(), Some(10));
}

#[test]
fn each_fused_or_split_job_gets_its_own_entities_and_time() {
    assert!(
        Game::PLAN.sections()[0].steps()[..3]
            .iter()
            .all(|step| step.fusion() == Some(1))
    );
    for (executor, moving) in EXECUTORS
        .into_iter()
        .flat_map(|it| [(it, 10), (it, 10_000)])
    {
        let (mut world, mut game) = start(moving);
        game.set_executor(executor);
        game.start_timings();
        game.update(&mut world).unwrap();
        game.update(&mut world).unwrap();
        let visits = ["fall", "advance", "doze", "react", "nap"]
            .map(|name| timing(&game, name).unwrap().entities());
        assert_eq!(
            visits,
            [Some(moving), Some(moving + 7), Some(2), Some(moving), None],
            "{executor:?}"
        );
        let doze = timing(&game, "doze").unwrap();
        assert_eq!((doze.runs(), doze.samples()), (1, 2));
        assert!(doze.last() >= 2 * NAP, "{executor:?}");
    }
}

#[test]
fn on_one_thread_the_systems_add_up_to_no_more_than_the_update() {
    let (mut world, mut game) = start(10_000);
    game.set_executor(Executor::Serial);
    game.start_timings();
    game.update(&mut world).unwrap();
    let timings = game.timings();
    let sum: Duration = timings.iter().map(|(_, timing)| timing.last()).sum();
    assert!(sum <= timings.update().unwrap().last(), "{timings}");
    assert!(
        timings
            .iter()
            .all(|(_, timing)| timing.thread() == Thread::Caller)
    );
}

#[test]
fn a_sample_sums_all_methods_and_all_rounds_of_a_loop() {
    let (mut world, mut game) = start(10);
    game.start_timings();
    game.update(&mut world).unwrap();
    let census = timing(&game, "Census").unwrap();
    assert_eq!((census.samples(), census.runs()), (1, 3));
    assert_eq!(census.entities(), Some(game.system_mut::<Census>().0));
    assert!(census.last() >= 6 * NAP);
}

#[test]
fn mean_and_worst_are_those_of_the_samples() {
    let (mut world, mut game) = start(10);
    game.start_timings();
    let samples = [1, 4, 0].map(|naps| {
        world.insert_resource(Naps(naps));
        game.update(&mut world).unwrap();
        timing(&game, "nap").unwrap().last()
    });
    let nap = timing(&game, "nap").unwrap();
    assert!(samples[1] >= 4 * NAP);
    assert_eq!(Some(nap.worst()), samples.into_iter().max());
    assert_eq!(nap.mean(), samples.iter().sum::<Duration>() / 3);
}

#[test]
fn a_system_that_does_not_run_gets_no_sample() {
    let (mut world, mut game) = start(10);
    game.disable::<fall>();
    game.start_timings();
    game.update(&mut world).unwrap();
    for name in ["fall", "lonely", "guarded", "draw"] {
        assert!(timing(&game, name).is_none(), "{name}");
    }
    assert_eq!(timing(&game, "never").unwrap().runs(), 1);
}

#[test]
fn a_group_samples_its_own_systems_and_is_no_update() {
    let (mut world, mut game) = start(10);
    game.start_timings();
    game.graphics(&mut world).unwrap();
    let ran: Vec<_> = game
        .timings()
        .iter()
        .map(|(system, timing)| (system.name(), timing.entities()))
        .collect();
    assert_eq!(ran, [("draw", Some(17))]);
    assert!(game.timings().update().is_none());
}

#[test]
fn another_plans_item_has_no_timing() {
    let (mut world, mut game) = start(10);
    game.start_timings();
    game.update(&mut world).unwrap();
    assert!(timing(&game, "fall").is_some());
    assert!(game.timings().of(item::<Other>("fall")).is_none());
}

#[test]
fn measuring_changes_no_result() {
    let result = |measured: &dyn Fn(u32) -> bool| {
        let (mut world, mut game) = start(5_000);
        for frame in 0..5 {
            if measured(frame) {
                game.start_timings()
            } else {
                game.stop_timings()
            }
            game.update(&mut world).unwrap();
        }
        world
            .query::<&Position>()
            .iter()
            .map(|position| position.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(result(&|_| false), result(&|frame| frame % 3 == 0));
}

#[test]
fn a_panic_leaves_nothing_behind_for_the_next_sample() {
    let (mut world, mut game) = start(10);
    game.start_timings();
    world.insert_resource(Naps(100));
    assert!(catch_unwind(AssertUnwindSafe(|| game.update(&mut world))).is_err());
    world.insert_resource(Naps(0));
    game.update(&mut world).unwrap();
    let fall = timing(&game, "fall").unwrap();
    assert_eq!((fall.runs(), fall.entities()), (1, Some(10)));
}

#[test]
fn the_table_has_a_line_for_each_system_that_ran_and_one_for_the_update() {
    let (mut world, mut game) = start(10);
    game.set_executor(Executor::Serial);
    game.start_timings();
    game.update(&mut world).unwrap();
    let table = game.timings().to_string();
    let rows: Vec<Vec<_>> = table
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let names: Vec<_> = rows.iter().map(|row| row[0]).collect();
    assert_eq!(
        names,
        [
            "system",
            "fall",
            "advance",
            "doze",
            "react",
            "never",
            "Census",
            "nap",
            "Game::update"
        ]
    );
    assert_eq!(rows[2][4..], ["1", "17", "caller", "splits"]);
    assert_eq!(rows[7][4..], ["1", "-", "caller", "-"]);
}

#[resource]
struct Meeting(std::sync::Barrier);

#[system]
fn meet(_position: &Position, meeting: Res<Meeting>) {
    meeting.0.wait();
}

#[system]
fn host(meeting: Res<Meeting>) {
    meeting.0.wait();
}

#[system]
fn guest(meeting: Res<Meeting>) {
    meeting.0.wait();
}

solver! { Split { needs(Meeting) jobs { meet } } }
solver! { Overlapping { needs(Meeting) jobs { host, guest } } }

#[test]
fn jobs_that_need_two_threads_report_them() {
    let meeting = || Meeting(std::sync::Barrier::new(2));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    pool.install(|| {
        let mut world = World::new();
        world.spawn_batch([Position(0), Position(1)]);
        let mut split = Split::new(&mut world, meeting()).unwrap();
        split.set_executor(Executor::Parallel);
        split.start_timings();
        split.update(&mut world).unwrap();
        assert_eq!(
            split.timings().of(item::<Split>("meet")).unwrap().thread(),
            Thread::Several
        );

        let mut both = Overlapping::new(&mut world, meeting()).unwrap();
        both.set_executor(Executor::Parallel);
        both.start_timings();
        both.update(&mut world).unwrap();
        let threads: Vec<_> = both
            .timings()
            .iter()
            .map(|(_, timing)| timing.thread())
            .collect();
        let other = Thread::Worker(1 - rayon::current_thread_index().unwrap());
        assert!(
            threads.contains(&Thread::Caller) && threads.contains(&other),
            "{threads:?}"
        );
    });
}

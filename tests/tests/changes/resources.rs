//! `is_changed` and `resource_changed`.

use ecs::prelude::*;
use ecs_tests::{Log, on_every_executor};
use std::time::Duration;

#[resource(default)]
#[derive(Clone, Default)]
struct Score(u32);

impl Merge for Score {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[component]
#[derive(Clone)]
struct Coin;

/// What `watch` was told, run by run.
#[resource(default, transient)]
#[derive(Default)]
struct Answers(Vec<bool>);

#[system]
fn watch(score: Res<Score>, mut answers: ResMut<Answers>) {
    answers.0.push(score.is_changed());
}

solver! { Watcher { jobs { watch } } }

fn answers(world: &mut World) -> Vec<bool> {
    world.resource_mut::<Answers>().unwrap().0.split_off(0)
}

fn sees_change(watcher: &mut Watcher, world: &mut World) -> bool {
    watcher.update(world).unwrap();
    answers(world).pop().unwrap()
}

#[test]
fn each_kind_of_write_is_seen_once_and_no_read_is() {
    #[system]
    fn write(mut score: ResMut<Score>) {
        score.0 += 0;
    }
    #[system]
    fn unwrap(score: Option<ResMut<Score>>) {
        score.unwrap().into_inner();
    }
    #[system]
    fn only_read(score: ResMut<Score>) {
        assert!(score.0 < 100);
    }
    #[system]
    fn add_up(_: &Coin, mut score: Reduce<Score>) {
        score.0 += 1;
    }
    #[system]
    fn queue(mut commands: Commands) {
        commands.insert_resource(Score(3));
    }
    type Act = fn(&mut World);
    let cases: [(Act, bool); 10] = [
        (|world| world.run_system::<write>(()).unwrap(), true),
        (|world| world.run_system::<unwrap>(()).unwrap(), true),
        (|world| world.run_system::<only_read>(()).unwrap(), false),
        (|world| world.run_system::<add_up>(()).unwrap(), false),
        (|world| _ = world.spawn(Coin), false),
        (|world| world.run_system::<add_up>(()).unwrap(), true),
        (|world| world.run_system::<queue>(()).unwrap(), true),
        (|world| world.insert_resource(Score(3)), true),
        (|world| _ = world.resource_mut::<Score>(), true),
        (|world| _ = world.resource::<Score>(), false),
    ];
    let mut world = World::new();
    let mut watcher = Watcher::new(&mut world).unwrap();
    assert!(sees_change(&mut watcher, &mut world), "the first run");
    for (case, (act, is_write)) in cases.into_iter().enumerate() {
        act(&mut world);
        assert_eq!(sees_change(&mut watcher, &mut world), is_write, "{case}");
        assert!(!sees_change(&mut watcher, &mut world), "{case}");
    }
}

#[test]
fn own_writes_neither_count_nor_hide_those_of_others() {
    #[derive(Default)]
    struct Keeper;
    #[system]
    impl Keeper {
        fn pre(&self, mut score: ResMut<Score>, mut answers: ResMut<Answers>) {
            score.0 += 1;
            answers.0.push(score.is_changed());
        }
        fn for_each(&self, _: &Coin) {}
        fn post(&self, score: Res<Score>, mut answers: ResMut<Answers>) {
            answers.0.push(score.is_changed());
        }
    }
    let mut world = World::new();
    for (host_writes, expected) in [(false, true), (false, false), (true, true), (false, false)] {
        if host_writes {
            world.insert_resource(Score(0));
        }
        world.run_system::<Keeper>(()).unwrap();
        assert_eq!(answers(&mut world), [expected; 2]);
    }
}

#[test]
fn a_write_after_a_nested_run_is_new_to_that_run() {
    #[system]
    fn write(mut set: ParamSet<(&mut World, ResMut<Score>)>) {
        set.p0().run_system::<watch>(()).unwrap();
        set.p1().0 += 1;
    }
    #[system]
    fn merge(mut set: ParamSet<(&mut World, Reduce<Score>)>) {
        set.p0().run_system::<watch>(()).unwrap();
        set.p1().0 += 1;
    }
    let mut world = World::new();
    world.run_system::<write>(()).unwrap();
    world.run_system::<merge>(()).unwrap();
    world.run_system::<watch>(()).unwrap();
    world.run_system::<watch>(()).unwrap();
    assert_eq!(answers(&mut world), [true, true, true, false]);
}

#[test]
fn readers_before_and_after_a_writer_agree_on_every_executor() {
    #[component]
    struct Seen(u32);
    #[system]
    fn write(is_due: In<bool>, mut score: ResMut<Score>) {
        if *is_due {
            score.0 += 1;
        }
    }
    #[system]
    fn count(seen: &mut Seen, score: Res<Score>) {
        seen.0 += u32::from(score.is_changed());
    }
    solver! { Game { jobs(bool) { watch, write, count } } }
    let outcome = on_every_executor(|executor| {
        let mut world: World = (0..5000).map(|_| Seen(0)).collect();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        for is_due in [false, false, true, false, false] {
            game.update(&mut world, is_due).unwrap();
        }
        let seen: u32 = world.query::<&Seen>().iter().map(|seen| seen.0).sum();
        (answers(&mut world), seen)
    });
    assert_eq!(outcome, (vec![true, false, false, true, false], 2 * 5000));
}

#[test]
fn time_changes_with_its_clocks_and_not_with_a_plain_loop() {
    #[system]
    fn watch_time(time: Res<Time>, mut answers: ResMut<Answers>) {
        answers.0.push(time.is_changed());
    }
    solver! { Loops { jobs { repeat(2) { watch_time } } } }
    solver! { Steps { jobs { substeps(2) { watch_time } } } }
    let mut world = World::new();
    let mut loops = Loops::new(&mut world).unwrap();
    loops.update(&mut world).unwrap();
    loops.update(&mut world).unwrap();
    world.advance_time(Duration::from_secs(1));
    loops.update(&mut world).unwrap();
    let expected = [true, false, false, false, true, false];
    assert_eq!(answers(&mut world), expected);
    Steps::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(answers(&mut world), [true, true]);
}

#[test]
fn each_place_of_the_condition_is_told_once_while_the_resource_exists() {
    ecs_tests::noting! { #[system] first, second; }
    solver! {
        Game {
            jobs { when(resource_changed::<Score>) { first } }
            group later { when(resource_changed::<Score>) { second } }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(Log::take(&mut world), "");
    world.insert_resource(Score(1));
    for _ in 0..2 {
        game.update(&mut world).unwrap();
        game.later(&mut world).unwrap();
    }
    assert_eq!(Log::take(&mut world), "first second");
    world.insert_resource(Score(2));
    world.remove_resource::<Score>().unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(Log::take(&mut world), "");
}

#[test]
fn a_replay_sees_just_the_changes_that_were_pending() {
    for is_pending in [false, true] {
        let mut world = World::new();
        let mut watcher = Watcher::new(&mut world).unwrap();
        watcher.update(&mut world).unwrap();
        if is_pending {
            world.insert_resource(Score(1));
        }
        let snapshot = watcher.snapshot(&world).unwrap();
        for _ in 0..3 {
            assert_eq!(sees_change(&mut watcher, &mut world), is_pending);
            assert!(!sees_change(&mut watcher, &mut world));
            world.insert_resource(Score(2));
            watcher.restore(&mut world, &snapshot).unwrap();
        }
    }
}

#[test]
fn another_solver_sees_a_restore_only_if_it_puts_a_value_back() {
    let mut world = World::new();
    let [mut own, mut other] = [(); 2].map(|()| Watcher::new(&mut world).unwrap());
    other.update(&mut world).unwrap();
    let snapshot = own.snapshot(&world).unwrap();
    own.restore(&mut world, &snapshot).unwrap();
    assert!(!sees_change(&mut other, &mut world));

    world.insert_resource(Score(1));
    assert!(sees_change(&mut other, &mut world));
    own.restore(&mut world, &snapshot).unwrap();
    let pending = other.snapshot(&world).unwrap();
    for _ in 0..2 {
        assert!(sees_change(&mut other, &mut world));
        assert!(!sees_change(&mut other, &mut world));
        other.restore(&mut world, &pending).unwrap();
    }
}

#[test]
fn another_solver_sees_a_restore_to_between_two_writes_of_the_host() {
    let mut world = World::new();
    let [mut own, mut other] = [(); 2].map(|()| Watcher::new(&mut world).unwrap());
    world.insert_resource(Score(1));
    let snapshot = own.snapshot(&world).unwrap();
    world.insert_resource(Score(2));
    other.update(&mut world).unwrap();
    own.restore(&mut world, &snapshot).unwrap();
    assert!(sees_change(&mut other, &mut world));
}

#[test]
fn two_solvers_that_are_both_restored_see_no_change() {
    for order in [[0, 1], [1, 0]] {
        let mut world = World::new();
        let mut solvers = [(); 2].map(|()| Watcher::new(&mut world).unwrap());
        (solvers.iter_mut()).for_each(|it| it.update(&mut world).unwrap());
        let snapshots = solvers.each_ref().map(|it| it.snapshot(&world).unwrap());
        world.insert_resource(Score(1));
        for index in order {
            (solvers[index].restore(&mut world, &snapshots[index])).unwrap();
        }
        assert!(!solvers.iter_mut().any(|it| sees_change(it, &mut world)));
    }
}

#[test]
fn a_value_that_is_lent_by_hand_counts_as_changed() {
    let mut answers = Answers::default();
    watch(Res::from(&Score(0)), ResMut::from(&mut answers));
    assert_eq!(answers.0, [true]);
}

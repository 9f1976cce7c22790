//! Snapshots hold the seed, the streams, the locals, the mail and the ids to come.

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::on_every_executor;
use rand::RngExt;

use crate::{Hit, Number, Trail, crowd};

solver! { Idle { jobs {} } }

#[system]
fn live(
    me: Entity,
    number: &Number,
    mut random: Random,
    mut commands: Commands,
    mut hits: EventWriter<Hit>,
) {
    match random.random_range(0..8) {
        0 => commands.despawn(me),
        1 => {
            let (to, amount) = (commands.spawn(*number), random.random());
            hits.send(Hit { to, amount });
        }
        _ => {}
    }
}

#[system]
fn greet(me: Entity, hits: Inbox<Hit>, mut greeted: Local<u64>, mut trail: Reduce<Trail>) {
    *greeted += 1;
    trail.0.extend([me.to_bits(), *greeted]);
    trail.0.extend(hits.iter().map(|hit| hit.amount));
}

#[condition]
fn now_and_then(mut random: Random, mut runs: Local<u32>) -> u32 {
    *runs += 1;
    *runs % 2 + random.random_range(0..2)
}

/// Plays some frames, and gives all that they did.
fn play(world: &mut World, mut frame: impl FnMut(&mut World)) -> (Vec<u64>, Vec<Entity>) {
    (0..4).for_each(|_| frame(world));
    world.spawn(());
    let rows = Vec::from_iter(world.query::<Entity>().iter());
    (Trail::take(world), rows)
}

#[test]
fn a_replay_has_the_same_draws_locals_mail_and_ids_on_any_executor() {
    solver! { Game { jobs { greet, repeat(now_and_then) { live } } } }
    let (trail, _) = on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 300);
        world.set_seed(5);
        let mut game = start!(Game, &mut world, executor);
        (0..3).for_each(|_| game.update(&mut world).unwrap());
        let snapshot = game.snapshot(&world).unwrap();
        let first = play(&mut world, |world| game.update(world).unwrap());
        for executor in [Executor::Serial, Executor::Parallel] {
            world.set_seed(6);
            game.restore(&mut world, &snapshot).unwrap();
            assert_eq!(world.seed(), 5);
            game.set_executor(executor);
            assert_eq!(play(&mut world, |world| game.update(world).unwrap()), first);
        }
        first
    });
    assert!(trail.len() > 100);
}

#[test]
fn a_replay_covers_the_systems_of_run_system_both_older_and_younger_than_the_snapshot() {
    let frame = |world: &mut World| {
        world.run_system::<greet>(()).unwrap();
        world.run_system::<live>(()).unwrap();
    };
    for earlier_frames in [0, 2] {
        let mut world = World::new();
        let mut idle = Idle::new(&mut world).unwrap();
        crowd(&mut world, 300);
        (0..earlier_frames).for_each(|_| frame(&mut world));
        let snapshot = idle.snapshot(&world).unwrap();
        let first = play(&mut world, frame);
        idle.restore(&mut world, &snapshot).unwrap();
        assert_eq!(play(&mut world, frame), first);
    }
}

#[derive(Default)]
struct Unique(u64);

#[test]
fn a_local_that_is_not_clone_fails_the_snapshot_by_name() {
    #[system]
    fn plain(_: Local<u8>, _: Local<Unique>) {}
    #[system]
    fn nested(_: ParamSet<(Local<Unique>, Commands)>) {}
    #[condition]
    fn asks(_: Local<Unique>) -> bool {
        true
    }
    #[system]
    fn rest() {}
    macro_rules! refuses {
        ($name:literal in $($jobs:tt)*) => {{
            solver! { Game { jobs { $($jobs)* } } }
            let mut world = World::new();
            let error = Game::new(&mut world).unwrap().snapshot(&world).unwrap_err();
            let text = error.to_string();
            assert!(matches!(error, Error::LocalNotClone { .. }), "{text}");
            assert!(text.contains("Unique") && text.contains($name), "{text}");
        }};
    }
    refuses!("`plain`" in plain);
    refuses!("`nested`" in nested);
    refuses!("`asks`" in when(asks) { rest });
}

#[test]
fn a_transient_system_keeps_its_locals_and_still_replays_its_draws() {
    #[system(transient)]
    fn count(mut runs: Local<Unique>, mut random: Random, mut trail: ResMut<Trail>) {
        runs.0 += 1;
        trail.0.extend([runs.0, random.random()]);
    }
    for earlier_runs in [0, 1] {
        on_every_executor(|executor| {
            let mut world = World::new();
            let mut idle = start!(Idle, &mut world, executor);
            let run = |world: &mut World| {
                world.run_system::<count>(()).unwrap();
                Trail::take(world)
            };
            (0..earlier_runs).for_each(|_| _ = run(&mut world));
            let snapshot = idle.snapshot(&world).unwrap();
            let first = run(&mut world);
            idle.restore(&mut world, &snapshot).unwrap();
            assert_eq!(run(&mut world), [first[0] + 1, first[1]]);
        });
    }
}

#[test]
fn a_transient_condition_keeps_its_local() {
    #[condition(transient)]
    fn more(mut runs: Local<Unique>) -> u32 {
        runs.0 += 1;
        runs.0 as u32
    }
    #[system]
    fn note(mut trail: ResMut<Trail>) {
        trail.0.push(0);
    }
    solver! { Game { jobs { repeat(more) { note } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    game.update(&mut world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(Trail::take(&mut world).len(), 2);
}

#[test]
fn a_local_comes_back_from_inside_a_param_set_and_behind_an_alias() {
    type Memory<'w> = Local<'w, Vec<u64>>;
    #[system]
    fn count(mut memory: Memory, mut set: ParamSet<(Local<u64>, ResMut<Trail>)>) {
        *set.p0() += 1;
        memory.push(*set.p0());
        set.p1().0.clone_from(&memory);
    }
    solver! { Game { jobs { count } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = start!(Game, &mut world, executor);
        game.update(&mut world).unwrap();
        let snapshot = game.snapshot(&world).unwrap();
        for _ in 0..3 {
            game.update(&mut world).unwrap();
            assert_eq!(Trail::take(&mut world), [1, 2]);
            game.restore(&mut world, &snapshot).unwrap();
        }
    });
}

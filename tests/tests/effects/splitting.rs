//! Which jobs are split. Overlap is proved by meeting, never by timing.

use std::thread::{self, ThreadId};

use ecs::prelude::*;
use ecs_tests::{Rendezvous, on_every_executor, with_threads};
use rand::RngExt;
use rayon::prelude::*;

use crate::{Hit, Number, Ping, Red, Trail, crowd, hit};

/// Each of these passes only if its two rows are inside `meet` at once.
macro_rules! splits {
    ($($test:ident($($parameter:tt)*);)*) => {$(
        #[test]
        fn $test() {
            #[system]
            fn job(_: &Number, rendezvous: Res<Rendezvous>, $($parameter)*) {
                rendezvous.meet();
            }
            solver! { Game { jobs { job } } }
            for threads in [2, 8] {
                with_threads(threads, || {
                    let mut world = World::new();
                    let both = crowd(&mut world, 2);
                    let mut game = start!(Game, &mut world, Executor::Parallel);
                    for _ in 0..3 {
                        both.iter().for_each(|it| hit(&mut world, *it, 0));
                        game.update(&mut world).unwrap();
                    }
                });
            }
        }
    )*};
}

splits! {
    a_job_with_commands_is_split(_: Commands);
    a_job_that_sends_is_split(_: EventWriter<Ping>);
    a_job_that_reduces_is_split(_: Reduce<Trail>);
    a_job_that_draws_is_split(_: Random);
    a_job_with_scratch_is_split(_: Scratch<u8>);
    a_job_with_an_inbox_is_split(_: Inbox<Hit>);
    a_job_with_many_of_them_is_split(
        _: Commands, _: EventWriter<Hit>, _: Reduce<Trail>, _: Random, _: Inbox<Hit>
    );
}

#[test]
fn a_job_with_a_local_visits_its_rows_in_order_on_one_thread() {
    #[system]
    fn count(number: &Number, mut seen: Local<Vec<ThreadId>>, mut trail: Reduce<Trail>) {
        seen.push(thread::current().id());
        assert_eq!(seen[0], seen[seen.len() - 1]);
        trail.0.push(seen.len() as u64 - number.0);
    }
    on_every_route!(count, |world, run| {
        crowd(world, 3000);
        run(world).unwrap();
        assert_eq!(Trail::take(world), [1; 3000]);
    });
}

#[test]
fn random_scratch_and_local_conflict_with_nothing() {
    #[system]
    fn meet<const N: u8>(_: Random, _: Scratch<u8>, _: Local<u8>, rendezvous: Res<Rendezvous>) {
        rendezvous.meet();
    }
    solver! { Game { jobs { parallel { meet::<0>, meet::<1> } } } }
    with_threads(2, || {
        let mut world = World::new();
        let mut game = start!(Game, &mut world, Executor::Parallel);
        game.update(&mut world).unwrap();
    });
}

#[test]
fn the_first_row_may_finish_after_the_last_and_nothing_shows_it() {
    const ROWS: u64 = 500;
    #[system]
    fn act(
        number: &Number,
        waits: In<bool>,
        rendezvous: Res<Rendezvous>,
        mut commands: Commands,
        mut hits: EventWriter<Hit>,
        mut trail: Reduce<Trail>,
    ) {
        if *waits && number.0 == 0 {
            rendezvous.meet();
        }
        let (to, amount) = (commands.spawn(Red), number.0);
        hits.send(Hit { to, amount });
        trail.0.push(amount);
        if *waits && number.0 == ROWS - 1 {
            rendezvous.meet();
        }
    }
    solver! { Game { jobs(bool) { act } } }
    let play = |executor| {
        let mut world = World::new();
        crowd(&mut world, ROWS);
        let mut game = start!(Game, &mut world, executor);
        let mut hits = world.event_reader::<Hit>();
        for _ in 0..2 {
            let waits = executor == Executor::Parallel;
            game.update(&mut world, waits).unwrap();
        }
        let rows = Vec::from_iter(world.query::<Entity>().iter());
        let hits = Vec::from_iter(hits.read(&world).copied());
        (rows, hits, Trail::take(&mut world))
    };
    let expected = play(Executor::Serial);
    for threads in [2, 8] {
        assert_eq!(with_threads(threads, || play(Executor::Parallel)), expected);
    }
}

#[test]
fn a_split_job_may_use_rayon_between_its_effects() {
    #[system]
    fn act(
        number: &Number,
        mut commands: Commands,
        mut kept: Scratch<u64>,
        mut trail: Reduce<Trail>,
    ) {
        kept.push(number.0);
        trail.0.push(commands.spawn(()).to_bits());
        let sum: u64 = (0..50).into_par_iter().map(|it| it * number.0).sum();
        assert_eq!((sum, &kept[..]), (1225 * number.0, &[number.0][..]));
        trail.0.push(commands.spawn(()).to_bits());
    }
    let ids = on_every_route!(act, |world, run| {
        crowd(world, 100);
        (0..2).for_each(|_| run(world).unwrap());
        assert_eq!(world.len(), 500);
        Trail::take(world)
    });
    assert!(crate::all_differ(&ids));
}

#[test]
fn jobs_with_random_and_scratch_give_the_same_fused_as_alone() {
    #[system]
    fn stir(number: &mut Number, mut random: Random, mut kept: Scratch<u64>) {
        kept.push(random.random());
        number.0 ^= kept[0];
    }
    #[system(with(Red))]
    fn shake(number: &mut Number, mut random: Random, mut kept: Scratch<u64>) {
        kept.push(random.random());
        number.0 = number.0.rotate_left(7) ^ kept[0];
    }
    solver! { Game { jobs { stir, shake } } }
    let numbers = |world: &World| Vec::from_iter(world.query::<&Number>().iter().map(|it| it.0));
    let fused = on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 4200);
        start!(Game, &mut world, executor)
            .update(&mut world)
            .unwrap();
        numbers(&world)
    });
    let mut world = World::new();
    crowd(&mut world, 4200);
    world.run_system::<stir>(()).unwrap();
    world.run_system::<shake>(()).unwrap();
    assert_eq!(numbers(&world), fused);
}

//! Readers overlap and split. Overlap is proved by meeting, never by timing.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ecs::prelude::*;
use ecs_tests::{Rendezvous, on_every_executor, with_threads};

use crate::{
    Open, Rare, Red, Seen, TILES, Tile, by_tile, crowd, is_open, keys, look, on_line, scan, step,
};

#[system]
fn meet<const N: u8>(_: Lookup<by_tile>, _: Near<on_line>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[system]
fn meet_reading(_: Query<&Tile>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[system]
fn meet_writing(_: &mut Tile, _: Lookup<by_tile>, _: Near<on_line>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[index(without(Red))]
fn walls(tile: &Tile) -> i32 {
    tile.0
}

#[system]
fn meet_at_walls(_: Lookup<walls>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[system]
fn meet_walking(_: Query<&mut Tile, With<Red>>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

/// Each of these passes only if two calls are inside `meet` at once.
macro_rules! overlaps {
    ($($test:ident { $($jobs:tt)* })*) => {$(
        #[test]
        fn $test() {
            solver! { Game { jobs { $($jobs)* } } }
            for threads in [2, 8] {
                with_threads(threads, || {
                    let mut world = World::new();
                    crowd(&mut world, 2);
                    let mut game = start!(Game, &mut world, Executor::Parallel);
                    (0..3).for_each(|_| game.update(&mut world).unwrap());
                });
            }
        }
    )*};
}

overlaps! {
    readers_of_one_index_overlap_in_a_list { step, meet::<0>, meet::<1> }
    readers_of_one_index_overlap_in_parallel { parallel { meet::<0>, meet::<1> }, step }
    a_reader_overlaps_one_of_the_indexed_component { parallel { meet_reading, meet::<0> } }
    a_reader_overlaps_a_writer_that_the_filter_rules_out { parallel { meet_walking, meet_at_walls } }
    a_reader_that_writes_the_indexed_component_is_split { meet_writing }
}

#[test]
fn every_row_of_a_split_writer_sees_the_same_index_also_between_jobs_that_could_fuse() {
    #[system]
    fn spread(me: Entity, tile: &mut Tile, lookup: Lookup<by_tile>, near: Near<on_line>) {
        let nearest = near.nearest([tile.0 as f32, 0.0], 1).next().unwrap();
        let rank = lookup.get(&tile.0).position(|it| it == me).unwrap();
        assert_eq!(nearest.entity == me, rank == 0);
        tile.0 = (tile.0 + rank as i32) % TILES;
    }
    solver! { Game { jobs { step, spread, step.again() } } }
    let mut world = World::new();
    crowd(&mut world, 700);
    let (mut expected, mut ranks) = (scan(&world), [0; TILES as usize]);
    for (_, tile) in &mut expected {
        let rank = &mut ranks[*tile as usize];
        (*tile, *rank) = ((*tile + *rank + 2) % TILES, *rank + 1);
    }
    let tiles = on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 700);
        let mut game = start!(Game, &mut world, executor);
        game.update(&mut world).unwrap();
        scan(&world)
    });
    assert!(tiles == expected);
}

#[test]
fn large_indexes_that_threads_keep_up_agree_with_a_scan() {
    solver! { Game { jobs { look, step } } }
    with_threads(4, || {
        let mut world = World::new();
        let all = crowd(&mut world, 9000);
        let mut game = start!(Game, &mut world, Executor::Parallel);
        for frame in 0..3 {
            for entity in all.iter().skip(frame).step_by(11) {
                world.despawn(*entity).unwrap();
                world.spawn(Tile(frame as i32));
            }
            let before = scan(&world);
            game.update(&mut world).unwrap();
            assert!(Seen::take(&world) == [before], "in frame {frame}");
        }
    });
}

#[test]
fn a_writer_of_other_rows_of_the_same_tables_does_not_disturb_readers() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    #[index(without(Rare))]
    fn common(tile: &Tile) -> i32 {
        CALLS.fetch_add(1, Relaxed);
        tile.0
    }
    #[system]
    fn read<const N: u8>(lookup: Lookup<common>) {
        assert_eq!(keys!(lookup).len(), 200);
    }
    #[system(with(Rare))]
    fn stir(tile: &mut Tile) {
        tile.0 += 1;
    }
    // The second reader has an update of its own, which may run beside the first.
    solver! { Game { jobs { parallel { when(is_open) { read::<0> }, stir, read::<1> } } } }
    with_threads(4, || {
        let mut world = World::new();
        for entity in crowd(&mut world, 400).into_iter().step_by(2) {
            world.insert(entity, Rare).unwrap();
        }
        world.insert_resource(Open(true));
        let mut game = start!(Game, &mut world, Executor::Parallel);
        (0..30).for_each(|_| game.update(&mut world).unwrap());
    });
    assert_eq!(CALLS.load(Relaxed), 200);
}

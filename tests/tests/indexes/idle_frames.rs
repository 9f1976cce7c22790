//! When the function of an index is not called.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ecs::prelude::*;

use crate::{Open, Red, Tile, crowd, is_open, step};

/// Declares two indexes, their reader `read`, and `calls`, which takes the count of their calls.
macro_rules! counted {
    () => {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        #[index]
        fn keyed(tile: &Tile) -> i32 {
            CALLS.fetch_add(1, Relaxed);
            tile.0
        }
        #[spatial_index]
        fn placed(tile: &Tile) -> ([f32; 2], ()) {
            CALLS.fetch_add(1, Relaxed);
            ([tile.0 as f32; 2], ())
        }
        #[system]
        fn read(lookup: Lookup<keyed>, near: Near<placed>) {
            assert_eq!(lookup.get(&7).len(), near.within([7.0; 2], 0.0).count());
        }
        fn calls() -> usize {
            CALLS.swap(0, Relaxed)
        }
    };
}

#[component]
struct Heat(u32);

#[test]
fn a_frame_that_changes_nothing_that_an_index_reads_does_not_call_its_function() {
    counted!();
    #[system]
    fn warm(heat: &mut Heat, tile: Option<&Tile>) {
        heat.0 += u32::from(tile.is_some());
    }
    #[system]
    fn churn(mut commands: Commands, loose: Query<Entity, Without<Tile>>) {
        loose.iter().for_each(|it| commands.despawn(it));
        commands.spawn(Heat(0));
    }
    #[system]
    fn hesitate(mut tile: Mut<Tile>) {
        if tile.0 < 0 {
            tile.0 = 0;
        }
    }
    solver! {
        Game { jobs { warm, churn, hesitate, when(is_open) { step }, repeat(2) { read } } }
    }
    for executor in [Executor::Serial, Executor::Parallel] {
        let mut world = World::new();
        crowd(&mut world, 300);
        world.spawn((Tile(7), Heat(0)));
        let mut game = start!(Game, &mut world, executor);
        for (frame, moves) in [false, false, false, true, false, false]
            .into_iter()
            .enumerate()
        {
            world.insert_resource(Open(moves));
            game.update(&mut world).unwrap();
            assert_eq!(calls() > 0, moves || frame == 0, "in frame {frame}");
        }
    }
}

#[test]
fn the_host_run_system_and_other_solvers_do_not_repeat_the_work() {
    counted!();
    solver! { Game { jobs { read } } }
    let mut world = World::new();
    crowd(&mut world, 100);
    let mut games = [(); 2].map(|()| Game::new(&mut world).unwrap());
    world.run_system::<read>(()).unwrap();
    assert_eq!(calls(), 200);
    (games.iter_mut()).for_each(|it| it.update(&mut world).unwrap());
    world.run_system::<read>(()).unwrap();
    assert_eq!(world.lookup::<keyed>().get(&7).len(), 3);
    assert_eq!(world.near::<placed>().nearest([0.0; 2], 4).count(), 4);
    assert_eq!(calls(), 0);
}

#[test]
fn a_write_to_entities_that_the_filter_rules_out_does_not_call_the_function() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    #[spatial_index(without(Red))]
    fn walls(tile: &Tile) -> ([f32; 2], ()) {
        CALLS.fetch_add(1, Relaxed);
        ([tile.0 as f32; 2], ())
    }
    #[system(with(Red))]
    fn walk(tile: &mut Tile, walls: Near<walls>) {
        tile.0 += walls.nearest([0.0; 2], 1).count() as i32;
    }
    solver! { Game { jobs { walk } } }
    let mut world = World::new();
    crowd(&mut world, 100);
    let mut game = Game::new(&mut world).unwrap();
    (0..4).for_each(|_| game.update(&mut world).unwrap());
    assert_eq!(CALLS.load(Relaxed), 50);
}

#[test]
fn an_index_whose_readers_do_not_run_is_not_kept_up() {
    counted!();
    solver! { Game { jobs { step, when(is_open) { read } } } }
    let mut world = World::new();
    crowd(&mut world, 100);
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world).unwrap();
    world.insert_resource(Open(true));
    game.disable::<read>();
    game.update(&mut world).unwrap();
    assert_eq!(calls(), 0);
    game.enable::<read>();
    game.update(&mut world).unwrap();
    assert_eq!(calls(), 200);
}

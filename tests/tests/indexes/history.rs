//! Answers and their order depend only on what is indexed now.

use ecs::prelude::*;
use ecs_tests::{on_every_executor, with_threads};
use fastrand::Rng;

use crate::spaces::{Found, SPACES, Search, Spot};
use crate::{Open, Red, Seen, Tile, ask, by_tile, crowd, look, on_line, scan, step};

/// Many share a place, so that ties are broken.
fn spots(seed: u64, count: usize) -> Vec<Spot> {
    let mut rng = Rng::with_seed(seed);
    let spot = |number| Spot([(); 3].map(|()| f64::from(rng.i32(0..12))), number);
    (0..count).map(spot).collect()
}

fn answers(world: &mut World) -> Vec<Found> {
    let searches = [
        Search::Within([5.0; 3], 4.0),
        Search::Wrapped([0.5; 3], 3.0, [12.0; 3]),
        Search::Nearest([2.0; 3], 50),
    ];
    let mut all = Vec::new();
    for space in &SPACES {
        all.extend(searches.map(|it| (space.search)(world, it)).concat());
    }
    all
}

#[test]
fn the_same_entities_give_the_same_order_whatever_their_rows_and_their_past() {
    for count in [20, 33, 257, 1200] {
        let (wanted, mut plain, mut world) = (spots(1, count), World::new(), World::new());
        let all = plain.spawn_batch(wanted.clone());
        assert_eq!(world.spawn_batch(spots(2, count)), all);
        let mut strangers = world.spawn_batch(spots(3, count / 2));
        strangers.push(world.spawn(Spot([1e9; 3], 0)));
        let mut moves = Vec::from_iter(all.into_iter().zip(wanted));
        Rng::with_seed(4).shuffle(&mut moves);
        // The last moves are few, so that an index could be mended and not rebuilt.
        for part in [&moves[4..], &moves[1..4], &moves[..1]] {
            answers(&mut world);
            (strangers.drain(..)).for_each(|it| world.despawn(it).unwrap());
            for &(entity, spot) in part {
                *world.get_mut(entity).unwrap() = spot;
                if spot.1 % 3 == 0 {
                    world.insert(entity, Red).unwrap();
                }
            }
        }
        assert!(answers(&mut world) == answers(&mut plain), "of {count}");
    }
}

#[test]
fn a_large_index_has_one_order_on_any_number_of_threads() {
    #[spatial_index]
    fn places(spot: &Spot) -> ([f64; 3], ()) {
        (spot.0, ())
    }
    #[resource(default)]
    #[derive(Default)]
    struct Order(Vec<Entity>);
    #[system]
    fn list(near: Near<places>, mut order: ResMut<Order>) {
        order
            .0
            .extend(near.within([6.0; 3], 5.0).map(|it| it.entity));
    }
    solver! { Game { jobs { list } } }
    let order = |executor| {
        let mut world = World::new();
        world.spawn_batch(spots(5, 20_000));
        let mut game = start!(Game, &mut world, executor);
        game.update(&mut world).unwrap();
        world.resource::<Order>().unwrap().0.clone()
    };
    let expected = order(Executor::Serial);
    assert!(expected.len() > 5000);
    for threads in [1, 2, 8] {
        assert!(with_threads(threads, || order(Executor::Parallel)) == expected);
    }
}

/// Its result depends on the order of both kinds of answer.
#[system]
fn jostle(tile: &mut Tile, lookup: Lookup<by_tile>, near: Near<on_line>) {
    let around = near.within([tile.0 as f32, 0.0], 1.0).map(|it| it.entity);
    let stir = |hash: u64, it: Entity| hash.rotate_left(5) ^ it.to_bits();
    let hash = lookup.get(&tile.0).chain(around).fold(0, stir);
    tile.0 = (tile.0 + (hash % 3) as i32) % crate::TILES;
}

#[test]
fn a_restore_brings_back_the_answers_and_the_frames_that_followed() {
    solver! { Game { jobs { look, jostle } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let all = crowd(&mut world, 100);
        let mut game = start!(Game, &mut world, executor);
        let (snapshot, then) = (game.snapshot(&world).unwrap(), scan(&world));
        let [first, second] = [(); 2].map(|()| {
            game.update(&mut world).unwrap();
            world.despawn(all[17]).unwrap();
            world.spawn(Tile(0));
            (0..2).for_each(|_| game.update(&mut world).unwrap());
            ask(&mut world);
            game.restore(&mut world, &snapshot).unwrap();
            Seen::take(&world)
        });
        assert!(first == second && first[0] == then && first[2] != then);
        assert_eq!(ask(&mut world), then);
        first
    });
}

#[test]
fn a_restore_through_another_solver_is_seen_and_needs_no_clone_of_a_value() {
    struct Plain(i32);
    #[spatial_index]
    fn plain(tile: &Tile) -> ([f32; 2], Plain) {
        ([0.0; 2], Plain(tile.0))
    }
    solver! { Game { jobs { step, look } } }
    solver! { Keeper { jobs {} } }
    let value = |world: &mut World| {
        let near = world.near::<plain>();
        Vec::from_iter(near.nearest([0.0; 2], 9).map(|it| it.value.0))
    };
    let mut world = World::new();
    world.spawn(Tile(0));
    let mut game = Game::new(&mut world).unwrap();
    let mut keeper = Keeper::new(&mut world).unwrap();
    assert_eq!(value(&mut world), [0]);
    let snapshot = keeper.snapshot(&world).unwrap();
    (0..2).for_each(|_| game.update(&mut world).unwrap());
    assert_eq!(value(&mut world), [2]);
    keeper.restore(&mut world, &snapshot).unwrap();
    assert_eq!(value(&mut world), [0]);
    game.update(&mut world).unwrap();
    assert_eq!(Seen::take_tiles(&world), [1, 2, 1]);
}

#[test]
fn an_index_that_is_younger_than_the_snapshot_is_right_after_the_restore() {
    solver! { Game { jobs { step } } }
    let mut world = World::new();
    crowd(&mut world, 50);
    let mut game = Game::new(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(ask(&mut world), scan(&world));
    game.restore(&mut world, &snapshot).unwrap();
    for _ in 0..3 {
        assert_eq!(ask(&mut world), scan(&world));
        game.update(&mut world).unwrap();
    }
}

#[test]
fn asking_an_index_changes_no_later_result() {
    #[resource(default)]
    #[derive(Default)]
    struct News(Vec<Entity>);
    #[system(changed(Tile))]
    fn watch(entity: Entity, mut news: ResMut<News>) {
        news.0.push(entity);
    }
    #[system(with(Red))]
    fn sow(tile: &mut Tile, mut commands: Commands) {
        tile.0 = (tile.0 + 1) % crate::TILES;
        if tile.0 == 0 {
            commands.spawn(Tile(1));
        }
    }
    solver! { Game { jobs { watch, sow, when(crate::is_open) { jostle } } } }
    let play = |asks: bool| {
        let mut world = World::new();
        let all = crowd(&mut world, 100);
        let mut game = Game::new(&mut world).unwrap();
        for (frame, entity) in all[..8].iter().enumerate() {
            world.insert_resource(Open(frame % 4 == 3));
            world.get_mut::<Tile>(*entity).unwrap().0 = 5;
            if asks {
                ask(&mut world);
            }
            game.update(&mut world).unwrap();
        }
        let rows = Vec::from_iter(world.query::<Entity>().iter());
        let news = world.resource::<News>().unwrap().0.clone();
        (rows, news, scan(&world))
    };
    assert_eq!(play(true), play(false));
}

//! An index is never stale, by whichever road its components change.

use ecs::prelude::*;
use ecs_tests::on_every_executor;

use crate::{
    Contents, Open, Red, Seen, Tile, ask, by_tile, crowd, is_open, look, on_line, scan, step,
};

#[component(requires(Tile))]
struct Grounded;

#[component(on_insert = land)]
struct Landing;

fn land(_: &Landing, entity: Entity, commands: &mut Commands<'_>) {
    commands.insert(entity, Tile(33));
}

#[component(cleanup)]
struct Lease;

/// A lone entity with a tile, to be paired with all the others.
#[component]
struct Magnet;

#[tuple(Magnet, Tile)]
#[derive(Default)]
struct Pull;

fn shift(tile: &mut Tile) {
    tile.0 = (tile.0 + 3) % crate::TILES;
}

/// Each changes the contents of the indexes, given the entities of a `crowd`.
const ROADS: &[fn(&mut World, &[Entity])] = &[
    |world, _| _ = world.spawn(Tile(1)),
    |world, _| _ = world.spawn_batch([Tile(2), Tile(3)]),
    |world, _| _ = world.spawn(Grounded),
    |world, _| _ = world.spawn(Landing),
    |world, _| {
        let mut builder = EntityBuilder::new();
        builder.add(Tile(4));
        builder.spawn(world).unwrap();
    },
    |world, all| _ = world.spawn_child(all[11], Tile(6)).unwrap(),
    |world, all| _ = world.clone_entity(all[11]).unwrap(),
    |world, _| {
        let entity = world.spawn(Red);
        world.insert_if_new(entity, (Red, Tile(7))).unwrap();
    },
    |world, all| world.insert(all[0], Tile(39)).unwrap(),
    |world, all| shift(world.get_mut(all[1]).unwrap()),
    |world, all| shift(world.query_mut::<&mut Tile>().get_mut(all[2]).unwrap()),
    |world, all| shift(&mut world.query_mut::<Mut<Tile>>().get_mut(all[599]).unwrap()),
    |world, all| {
        let mut tiles = world.query_mut::<&mut Tile>();
        let both = tiles.get_disjoint_mut([all[3], all[400]]).unwrap();
        both.into_iter().for_each(shift);
    },
    |world, _| world.query_mut::<&mut Tile>().for_each(shift),
    |world, _| world.query_mut::<&mut Tile>().par_for_each(shift),
    |world, _| {
        let mut tiles = world.query_filtered_mut::<&mut Tile, With<Red>>();
        tiles.slices_mut().for_each(|it| shift(&mut it[7]));
    },
    |world, _| world.run_system::<step>(()).unwrap(),
    |world, _| {
        let magnet = world.spawn(Magnet);
        let mut pairs = world.pairs::<&Pull, (), &mut Tile>().unwrap();
        pairs.for_each(|_, (), tile| shift(tile));
        world.despawn(magnet).unwrap();
    },
    |world, all| world.remove::<Tile>(all[4]).unwrap(),
    |world, all| world.insert(all[4], Grounded).unwrap(),
    |world, all| _ = world.take::<Tile>(all[5]),
    |world, all| world.despawn(all[6]).unwrap(),
    |world, all| {
        // The newcomer takes the slot, the row and the key.
        let tile = *world.get::<Tile>(all[599]).unwrap();
        world.despawn(all[599]).unwrap();
        world.spawn((tile, Red));
    },
    |world, all| {
        world.insert(all[7], Lease).unwrap();
        world.despawn(all[7]).unwrap();
    },
    |world, all| world.disable(all[8]).unwrap(),
    |world, all| world.set_parent(all[9], Some(all[8])).unwrap(),
    |world, all| {
        shift(world.get_mut(all[9]).unwrap());
        world.enable(all[8]).unwrap();
    },
    |world, all| world.despawn_hierarchy(all[8]).unwrap(),
    |world, all| {
        // The write follows its entity to another table.
        shift(world.get_mut(all[10]).unwrap());
        world.insert(all[10], Red).unwrap();
        world.shrink_to_fit();
    },
    |world, _| world.clear(),
    |world, _| _ = world.spawn(Tile(5)),
];

fn follows_every_road(mut world: World, mut read: impl FnMut(&mut World) -> Contents) {
    let all = crowd(&mut world, 600);
    let mut before = read(&mut world);
    for (number, road) in ROADS.iter().enumerate() {
        road(&mut world, &all);
        let after = scan(&world);
        assert!(after != before, "road {number} changes nothing");
        assert!(read(&mut world) == after, "stale after road {number}");
        before = after;
    }
}

solver! { Looker { jobs { look } } }

#[test]
fn the_host_sees_each_change_that_it_makes() {
    follows_every_road(World::new(), ask);
}

#[test]
fn a_solver_sees_each_change_that_the_host_makes() {
    let mut world = World::new();
    let mut game = Looker::new(&mut world).unwrap();
    follows_every_road(world, |world| {
        game.update(world).unwrap();
        Seen::take(world).concat()
    });
}

#[test]
fn run_system_sees_each_change_that_the_host_makes() {
    follows_every_road(World::new(), |world| {
        world.run_system::<look>(()).unwrap();
        Seen::take(world).concat()
    });
}

/// Each body changes some tiles, between two readers in one list.
macro_rules! writers {
    ($($test:ident($($parameter:tt)*) $body:block)*) => {$(
        #[test]
        fn $test() {
            #[system]
            fn write($($parameter)*) $body
            solver! { Game { jobs { look, write, look.again() } } }
            for executor in [Executor::Serial, Executor::Parallel] {
                let mut world = World::new();
                crowd(&mut world, 300);
                world.spawn((Magnet, Tile(0)));
                let mut game = start!(Game, &mut world, executor);
                for _ in 0..3 {
                    let before = scan(&world);
                    game.update(&mut world).unwrap();
                    assert!(scan(&world) != before);
                    assert!(Seen::take(&world) == [before, scan(&world)]);
                }
            }
        }
    )*};
}

writers! {
    a_reader_sees_a_write_to_a_term(tile: &mut Tile) { shift(tile) }
    a_reader_sees_a_write_to_an_optional_term(_: &Red, tile: Option<&mut Tile>) { tile.map(shift); }
    a_reader_sees_a_write_through_mut(mut tile: Mut<Tile>) { if tile.0 < 9 { shift(&mut tile) } }
    a_reader_sees_a_write_through_single(mut tile: Single<&mut Tile, With<Magnet>>) { tile.0 += 1 }
    a_reader_sees_par_for_each(mut all: Query<&mut Tile>) { all.par_for_each(shift) }
    a_reader_sees_a_write_to_slices(mut all: Query<&mut Tile>) {
        all.slices_mut().for_each(|it| shift(&mut it[0]));
    }
    a_reader_sees_a_write_to_a_side_of_pairs(mut pairs: Pairs<&Pull, (), &mut Tile>) {
        pairs.par_for_each(|_, (), tile| shift(tile));
    }
    a_reader_sees_a_write_through_the_world(world: &mut World) {
        world.query_mut::<&mut Tile>().for_each(shift);
    }
    a_reader_sees_a_spawn_through_the_world(world: &mut World) { world.spawn(Tile(9)); }
    a_reader_sees_what_commands_spawn(mut commands: Commands) { commands.spawn(Landing); }
    a_reader_sees_what_commands_take_away(mut commands: Commands, all: Query<Entity, With<Red>>) {
        commands.despawn(all.iter().next().unwrap());
        commands.disable(all.iter().last().unwrap());
    }
    a_reader_sees_a_write_by_another_reader(tile: &mut Tile, _: Lookup<by_tile>, _: Near<on_line>) {
        shift(tile);
    }
}

#[test]
fn an_index_that_was_not_asked_for_many_frames_has_just_those_that_match_now() {
    #[system]
    fn glance(_: Lookup<by_tile>, _: Near<on_line>) {}
    solver! { Guarded { jobs { step, when(is_open) { look } } } }
    solver! { Switched { jobs { step, look } } }
    solver! { Incurious { jobs { step, glance, when(is_open) { look } } } }
    fn play(mut world: World, mut update: impl FnMut(&mut World, bool)) {
        let mut all = crowd(&mut world, 200);
        for frame in 0..=60 {
            let (gone, other) = (all.remove(frame), all[frame * 3]);
            let tile = world.get(gone).copied().unwrap_or(Tile(0));
            world.despawn(gone).unwrap();
            all.push(world.spawn(tile));
            match frame % 3 {
                0 => world.remove::<Tile>(other).unwrap(),
                1 => world.disable(other).unwrap(),
                _ => world.insert(other, Red).unwrap(),
            }
            let asks = frame % 30 == 0;
            world.insert_resource(Open(asks));
            update(&mut world, asks);
            assert!(Seen::take(&world) == Vec::from_iter(asks.then(|| scan(&world))));
        }
    }
    let [mut a, mut b, mut c] = [(); 3].map(|()| World::new());
    let mut game = Guarded::new(&mut a).unwrap();
    play(a, |world, _| game.update(world).unwrap());
    let mut game = Incurious::new(&mut b).unwrap();
    play(b, |world, _| game.update(world).unwrap());
    let mut game = Switched::new(&mut c).unwrap();
    play(c, |world, asks| {
        match asks {
            true => game.enable::<look>(),
            false => game.disable::<look>(),
        }
        game.update(world).unwrap();
    });
}

#[test]
fn a_solver_sees_the_writes_of_one_that_is_older_or_younger_and_has_no_index() {
    solver! { Mover { jobs { step } } }
    let tiles = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn(Tile(0));
        let mut older = start!(Mover, &mut world, executor);
        older.update(&mut world).unwrap();
        let mut looker = start!(Looker, &mut world, executor);
        let mut younger = start!(Mover, &mut world, executor);
        for _ in 0..2 {
            for mover in [&mut older, &mut younger] {
                looker.update(&mut world).unwrap();
                mover.update(&mut world).unwrap();
            }
        }
        Seen::take_tiles(&world)
    });
    assert_eq!(tiles, [1, 2, 3, 4]);
}

#[test]
fn two_solvers_and_the_host_read_one_index_and_outlive_each_other() {
    solver! { Game { jobs { look, step } } }
    let mut world = World::new();
    let entity = world.spawn(Tile(0));
    let [mut first, mut second] = [(); 2].map(|()| Game::new(&mut world).unwrap());
    first.update(&mut world).unwrap();
    second.update(&mut world).unwrap();
    assert_eq!(ask(&mut world), [(entity, 2)]);
    first.update(&mut world).unwrap();
    drop(first);
    second.update(&mut world).unwrap();
    drop(second);
    assert_eq!(Seen::take_tiles(&world), [0, 1, 2, 3]);
    assert_eq!(ask(&mut world), [(entity, 4)]);
    world.run_system::<step>(()).unwrap();
    assert_eq!(ask(&mut world), [(entity, 5)]);
}

#[test]
fn an_index_first_asked_for_in_the_middle_of_an_update_sees_the_writes_that_follow() {
    #[system]
    fn peek(world: &mut World) {
        assert_eq!(ask(world), scan(world));
    }
    solver! { Game { jobs { step, peek, step.again(), peek.again(), step.again() } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 20);
        let mut game = start!(Game, &mut world, executor);
        (0..2).for_each(|_| game.update(&mut world).unwrap());
        assert_eq!(ask(&mut world), scan(&world));
    });
}

#[test]
fn an_index_is_right_after_far_more_changes_than_there_are_entities() {
    let mut world = World::new();
    let all = crowd(&mut world, 10);
    ask(&mut world);
    for _ in 0..5000 {
        let passer = world.spawn(Tile(1));
        world.despawn(passer).unwrap();
    }
    for entity in &all[..2] {
        world.despawn(*entity).unwrap();
        assert_eq!(ask(&mut world), scan(&world));
    }
}

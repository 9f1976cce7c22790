//! A loaded world goes on as the saved one does.

use ecs::prelude::*;
use ecs_tests::{on_every_executor, sorted};

use crate::town::{self, Bell, Health, Path, Town, busy, named, outcome, play};
use crate::{bytes, fresh, loaded, saved};

const END: u32 = 29;

#[test]
fn a_save_from_any_frame_gives_the_same_frames_and_the_same_bytes() {
    let (mut world, mut game) = busy();
    let expected = outcome(&mut game, &mut world, 0..END);
    let last = bytes(&game, &world);
    assert!(expected.0.len() > 100 && expected.1.len() > 12);

    let (mut world, mut game) = busy();
    for number in 0..END {
        // A visitor, whom the solver does not know, is there for one frame.
        if number % 9 != 1 {
            let save = bytes(&game, &world);
            assert!(
                save == bytes(&game, &world),
                "saving twice, in frame {number}"
            );
            let (mut world, mut game) = loaded!(Town, save);
            assert!(
                save == bytes(&game, &world),
                "saving after a load, in frame {number}"
            );
            assert_eq!(
                outcome(&mut game, &mut world, number..END),
                expected,
                "from frame {number}"
            );
            assert!(
                last == bytes(&game, &world),
                "saving at the end, from frame {number}"
            );
        }
        play(&mut game, &mut world, number);
    }
}

#[test]
fn a_world_that_has_gone_on_loads_as_a_new_one_does() {
    let (mut world, mut game) = busy();
    let save = bytes(&game, &world);
    let expected = outcome(&mut game, &mut world, 0..END);
    for _ in 0..2 {
        game.load(&mut world, &save[..]).unwrap();
        game.load(&mut world, &save[..]).unwrap();
        assert!(save == bytes(&game, &world));
        assert_eq!(outcome(&mut game, &mut world, 0..END), expected);
    }
}

#[test]
fn a_load_goes_on_alike_on_every_executor() {
    let (world, game) = busy();
    let save = bytes(&game, &world);
    on_every_executor(|executor| {
        let (mut world, mut game) = loaded!(Town, save);
        game.set_executor(executor);
        outcome(&mut game, &mut world, 0..11)
    });
}

#[test]
fn snapshots_and_forks_hold_all_that_a_load_has_brought() {
    let (mut world, mut game) = busy();
    let save = bytes(&game, &world);
    let expected = outcome(&mut game, &mut world, 0..END);

    let (mut world, mut game) = loaded!(Town, save);
    let (snapshot, (mut other, mut fork)) =
        (game.snapshot(&world).unwrap(), game.fork(&world).unwrap());
    assert_eq!(outcome(&mut game, &mut world, 0..END), expected);
    game.restore(&mut world, &snapshot).unwrap();
    assert!(save == bytes(&game, &world) && save == bytes(&fork, &other));
    assert_eq!(outcome(&mut game, &mut world, 0..END), expected);
    assert_eq!(outcome(&mut fork, &mut other, 0..END), expected);
}

#[test]
fn a_snapshot_from_before_a_load_can_be_restored() {
    let (mut world, mut game) = busy();
    let snapshot = game.snapshot(&world).unwrap();
    let expected = outcome(&mut game, &mut world, 0..END);
    let (empty, other) = fresh!(Town);
    game.load(&mut world, &bytes(&other, &empty)[..]).unwrap();
    assert!(world.is_empty());
    game.restore(&mut world, &snapshot).unwrap();
    assert_eq!(outcome(&mut game, &mut world, 0..END), expected);
}

#[test]
fn dead_ids_stay_dead_and_later_spawns_get_the_same_ids() {
    let (mut world, mut game) = fresh!(Town);
    let (mut live, mut dead) = (world.spawn_batch((0..50).map(|_| ())), Vec::new());
    for turn in 0..200 {
        dead.push(live.swap_remove(turn * 13 % live.len()));
        world.despawn(*dead.last().unwrap()).unwrap();
        live.extend((turn % 6 != 0).then(|| world.spawn(())));
    }
    let save = bytes(&game, &world);
    let spawn = |world: &mut World| Vec::from_iter((0..80).map(|_| world.spawn(())));
    let expected = spawn(&mut world);

    game.load(&mut world, &save[..]).unwrap();
    for mut world in [world, loaded!(Town, save).0] {
        assert_eq!(sorted(world.query::<Entity>().iter()), sorted(live.clone()));
        assert_eq!(spawn(&mut world), expected);
        assert!(dead.iter().all(|it| !world.contains(*it)));
    }
}

#[test]
fn a_load_reads_exactly_one_save() {
    let (mut world, mut game) = busy();
    let (mut stream, first) = (bytes(&game, &world), game.checksum(&world).unwrap());
    let second = outcome(&mut game, &mut world, 0..2).2;
    game.save(&world, &mut stream).unwrap();
    stream.extend(b"rest");

    let mut input = &stream[..];
    for expected in [first, second] {
        game.load(&mut world, &mut input).unwrap();
        assert_eq!(game.checksum(&world).unwrap(), expected);
    }
    assert_eq!(input, b"rest");
}

#[test]
fn a_load_calls_no_hook_and_replaces_all_but_what_is_transient_or_needed() {
    saved! {
        #[component(on_insert = hook, on_remove = hook)] struct Loud {}
        #[resource] struct Level(u8);
        #[resource] struct Extra {}
        #[resource] struct Theirs {}
    }
    #[resource(transient)]
    struct Window(u8);
    fn hook(_: &Loud, _: Entity, commands: &mut Commands) {
        commands.spawn(());
    }
    solver! { Game { needs(Level) stores(Loud, Path) } }
    solver! { Other { needs(Theirs) } }

    let mut world = World::new();
    let game = Game::new(&mut world, Level(1)).unwrap();
    let loud = world.spawn((Loud {}, Path(9)));
    world.insert_resource(Window(1));
    let save = bytes(&game, &world);

    let mut world = World::new();
    let mut game = Game::new(&mut world, Level(2)).unwrap();
    let _other = Other::new(&mut world, Theirs {}).unwrap();
    world.spawn_batch([Loud {}, Loud {}]);
    world.insert_resource(Window(2));
    world.insert_resource(Extra {});
    game.load(&mut world, &save[..]).unwrap();
    assert_eq!((world.len(), world.get::<Path>(loud).unwrap().0), (2, 0));
    assert_eq!(
        (world.resource(), world.resource::<Window>().unwrap().0),
        (Some(&Level(1)), 2)
    );
    assert_eq!(
        (world.resource::<Extra>(), world.resource()),
        (None, Some(&Theirs {}))
    );
}

#[test]
fn to_another_solver_all_that_was_loaded_is_new() {
    #[resource(default, transient)]
    #[derive(Default)]
    struct Seen(Vec<Entity>, bool);
    #[system]
    fn watch(added: Query<Entity, Added<Health>>, night: Res<town::Night>, mut seen: ResMut<Seen>) {
        *seen = Seen(added.iter().collect(), night.is_changed());
    }
    solver! { Screen { jobs { watch } } }

    let (mut world, mut game) = busy();
    let mut screen = Screen::new(&mut world).unwrap();
    let mut look = |world: &mut World| {
        screen.update(world).unwrap();
        let Seen(entities, is_changed) = world.resource().unwrap();
        (entities.len(), *is_changed)
    };
    let (save, (all, _)) = (bytes(&game, &world), look(&mut world));
    assert_eq!(look(&mut world), (0, false));
    game.load(&mut world, &save[..]).unwrap();
    assert_eq!(
        [look(&mut world), look(&mut world)],
        [(all, true), (0, false)]
    );
}

#[test]
fn a_reader_of_the_host_goes_back_with_the_events() {
    let (mut world, mut game) = fresh!(Town);
    let (mut bells, save) = (world.event_reader::<Bell>(), bytes(&game, &world));
    for _ in 0..2 {
        town::frame(&mut game, &mut world);
        assert!(bells.read(&world).eq([&Bell(1)]));
        game.load(&mut world, &save[..]).unwrap();
    }
}

#[test]
fn a_type_with_no_values_keeps_its_place_among_tables_and_sets() {
    #[component(sparse, on_remove = |_, _, commands| commands.send(Bell(1)))]
    struct First;
    #[component]
    struct Stranger;
    mod namesake {
        #[ecs::component]
        pub struct Mood;
    }
    saved! { #[component(sparse, on_remove = |_, _, commands| commands.send(Bell(2)))] struct Second {} }
    solver! { Game { stores(Second, town::Mood, Bell) } }

    let (mut world, game) = fresh!(Game);
    let gone = [
        world.spawn((Stranger, First, town::Mood(0))),
        world.spawn(namesake::Mood),
    ];
    gone.into_iter().for_each(|it| world.despawn(it).unwrap());
    world.spawn((Second {}, town::Mood(0)));
    let (mut other, loaded) = loaded!(Game, bytes(&game, &world));
    assert!(bytes(&game, &world) == bytes(&loaded, &other));
    assert_eq!(other.tables().count(), 2);

    let [first, second] = [&mut world, &mut other].map(|world| {
        let mut bells = world.event_reader::<Bell>();
        world.spawn(namesake::Mood);
        let both = world.spawn((town::Mood(1), Second {}, First, Stranger));
        let rows: Vec<_> = world.query::<Entity>().iter().collect();
        world.despawn(both).unwrap();
        (
            rows,
            Vec::from_iter(bells.read(world).cloned()),
            world.tables().count(),
        )
    });
    assert_eq!(first, second);
    assert!(first.1.ends_with(&[Bell(1), Bell(2)]));
}

#[test]
fn a_member_whose_key_has_changed_is_found_under_the_old_one_until_a_recheck() {
    let (world, game) = busy();
    for (mut world, mut game) in [loaded!(Town, bytes(&game, &world)), (world, game)] {
        let (cy, new) = (named(&world, "cy"), world.spawn(town::Guild(7)));
        town::frame(&mut game, &mut world);
        assert!(world.links::<town::Peers>().get(cy, new).is_none());
        game.census(&mut world).unwrap();
        assert!(world.links::<town::Peers>().get(cy, new).is_some());
    }
}

#[test]
fn links_keep_their_order_and_are_found_around_two_hubs() {
    let (mut world, game) = fresh!(Town);
    let all = world.spawn_batch((0..30).map(|_| ()));
    let pairs = (0..30).flat_map(|a| (0..a).map(move |b| (a * 7 % 30, b * 7 % 30)));
    pairs.clone().for_each(|(a, b)| {
        world
            .link(all[a], all[b], town::Friends((a * b) as f32))
            .unwrap()
    });
    (pairs.clone().step_by(5))
        .for_each(|(a, b)| drop(world.unlink::<town::Friends>(all[a], all[b])));

    let (other, _) = loaded!(Town, bytes(&game, &world));
    let (before, after) = (
        world.links::<town::Friends>(),
        other.links::<town::Friends>(),
    );
    assert!(
        pairs
            .into_iter()
            .all(|(a, b)| before.get(all[a], all[b]) == after.get(all[a], all[b]))
    );
    assert!(
        all.iter()
            .all(|it| before.targets(*it).eq(after.targets(*it)))
    );
}

#[test]
fn an_index_answers_for_the_loaded_world() {
    #[index]
    fn by_health(health: &Health) -> u32 {
        health.now
    }
    let (mut world, mut game) = busy();
    let (save, ann) = (bytes(&game, &world), named(&world, "ann"));
    world.get_mut::<Health>(ann).unwrap().now = 1;
    assert_eq!(world.lookup::<by_health>().single(&1).unwrap(), ann);
    game.load(&mut world, &save[..]).unwrap();
    let lookup = world.lookup::<by_health>();
    assert_eq!(
        (lookup.get(&1).count(), lookup.single(&90).unwrap()),
        (0, ann)
    );
}

#[test]
fn a_member_that_is_disabled_only_during_the_save_still_gains_pairs() {
    saved! {
        #[component] struct Bead(u8);
        #[tuple(Bead, Bead, unordered, key = |it| it.0)] #[derive(Default)] struct Thread {}
    }
    solver! { Loom { jobs { recheck::<Thread> } } }

    let (mut world, mut game) = fresh!(Loom);
    let old = world.spawn(Bead(1));
    game.update(&mut world).unwrap();
    world.disable(old).unwrap();
    let copy = loaded!(Loom, bytes(&game, &world));
    for (mut world, mut game) in [(world, game), copy] {
        world.enable(old).unwrap();
        world.spawn(Bead(1));
        game.update(&mut world).unwrap();
        assert_eq!(world.links::<Thread>().count(), 1);
    }
}

//! Entities, resources and events.

use std::time::Duration;

use ecs::prelude::*;

use super::{A, B, Notes, Ping, idle, rows, take_notes};

macro_rules! noted {
    ($($name:ident $($option:ident)?),*) => {$(
        #[component(on_remove = |_, _, commands| note(commands, stringify!($name)) $(, $option)?)]
        #[derive(Clone)]
        struct $name;
    )*};
}
noted!(X, Y, SparseX sparse, SparseY sparse);

fn note(commands: &mut Commands<'_>, text: &'static str) {
    commands.queue(|world| world.resource_mut::<Notes>().unwrap().0.push(text.into()));
}

#[test]
fn rows_and_future_ids_come_back_in_their_order() {
    let (mut world, mut game) = idle();
    let entities = world.spawn_batch((0..6).map(A));
    world.despawn(entities[1]).unwrap();
    world.despawn(entities[3]).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    let before = rows(&world);
    let next = world.spawn_batch((0..4).map(A));
    for _ in 0..2 {
        world.clear();
        game.restore(&mut world, &snapshot).unwrap();
        assert_eq!(rows(&world), before);
        assert!(next.iter().all(|entity| !world.contains(*entity)));
        assert_eq!(world.spawn_batch((0..4).map(A)), next);
    }
}

#[test]
fn tables_and_sets_of_an_abandoned_future_leave_no_trace_in_the_order_of_rows_or_hooks() {
    let play = |detour: bool| {
        let (mut world, mut game) = idle();
        world.insert_resource(Notes::default());
        if detour {
            let snapshot = game.snapshot(&world).unwrap();
            world.spawn(A(0));
            world.spawn((Y, X, A(0), SparseY, SparseX));
            game.restore(&mut world, &snapshot).unwrap();
        }
        let hooked = world.spawn((X, Y, A(1), SparseX, SparseY));
        world.spawn(A(2));
        let rows = rows(&world);
        world.despawn(hooked).unwrap();
        (rows, take_notes(&mut world))
    };
    assert_eq!(play(true), play(false));
    assert_eq!(play(true).1, ["X", "Y", "SparseX", "SparseY"]);
}

#[test]
fn a_snapshot_that_is_newer_than_the_world_restores_too() {
    let (mut world, mut game) = idle();
    let empty = game.snapshot(&world).unwrap();
    let entity = world.spawn((A(1), B(2), SparseX));
    let newer = game.snapshot(&world).unwrap();
    game.restore(&mut world, &empty).unwrap();
    assert_eq!(world.spawn((B(7), SparseY)), entity);
    game.restore(&mut world, &newer).unwrap();
    assert_eq!(world.query::<(&A, &B)>().single().unwrap(), (&A(1), &B(2)));
    assert!(world.has::<SparseX>(entity) && !world.has::<SparseY>(entity));
}

#[test]
fn a_restore_calls_no_hook() {
    let (mut world, mut game) = idle();
    world.insert_resource(Notes::default());
    let snapshot = game.snapshot(&world).unwrap();
    world.spawn((X, SparseX));
    game.restore(&mut world, &snapshot).unwrap();
    world.spawn(());
    assert!(take_notes(&mut world).is_empty());
}

#[test]
fn a_component_group_follows_a_restore_that_renumbers_the_tables() {
    let (mut world, mut game) = idle();
    let empty = game.snapshot(&world).unwrap();
    let group = world.component_group(Filter::new().all_of::<A>());
    world.spawn(A(0));
    world.spawn(B(0));
    assert_eq!(group.len(&world), 1);
    game.restore(&mut world, &empty).unwrap();
    world.spawn(B(0));
    let second = world.spawn(A(0));
    assert_eq!(group.entities(&world).collect::<Vec<_>>(), [second]);
}

#[test]
fn transient_components_come_back_as_defaults_and_transient_resources_stay() {
    #[component(transient)]
    #[derive(Debug, Default, PartialEq)]
    struct Cache(Vec<u8>);
    #[component(transient, sparse)]
    #[derive(Clone, Debug, Default, PartialEq)]
    struct Hint(u8);
    #[resource(transient)]
    struct Socket(u32);

    let (mut world, mut game) = idle();
    let without = game.snapshot(&world).unwrap();
    let entity = world.spawn((A(1), Cache(vec![1]), Hint(1)));
    world.insert_resource(Socket(1));
    let with = game.snapshot(&world).unwrap();
    world.insert_resource(Socket(2));
    for snapshot in [&without, &with] {
        game.restore(&mut world, snapshot).unwrap();
        assert_eq!(world.resource::<Socket>().unwrap().0, 2);
    }
    let parts = (world.get(entity), world.get(entity), world.get(entity));
    assert_eq!(
        parts,
        (Some(&A(1)), Some(&Cache::default()), Some(&Hint(0)))
    );
}

#[test]
fn resources_come_and_go_but_one_that_a_younger_solver_needs_stays() {
    #[resource]
    struct Needed(u32);
    #[resource]
    struct Loose;
    solver! { Younger { needs(Needed) jobs {} } }

    let (mut world, mut game) = idle();
    world.insert_resource(Notes(vec!["old".into()]));
    let snapshot = game.snapshot(&world).unwrap();
    world.remove_resource::<Notes>().unwrap();
    world.insert_resource(Loose);
    world.advance_time(Duration::from_secs(1));
    let younger = Younger::new(&mut world, Needed(3)).unwrap();

    game.restore(&mut world, &snapshot).unwrap();
    assert_eq!(take_notes(&mut world), ["old"]);
    assert_eq!(world.resource::<Time>().unwrap().frame(), 0);
    assert!(world.resource::<Loose>().is_none());
    assert_eq!(world.resource::<Needed>().unwrap().0, 3);
    drop(younger);
    game.restore(&mut world, &snapshot).unwrap();
    assert!(world.resource::<Needed>().is_none());
}

#[test]
fn the_hosts_reader_keeps_its_place_and_gets_what_is_sent_again() {
    let (mut world, mut game) = idle();
    let mut reader = world.event_reader::<Ping>();
    world.send(Ping(1));
    let snapshot = game.snapshot(&world).unwrap();
    world.send(Ping(2));
    world.send(Ping(3));
    assert_eq!(reader.read(&world).count(), 3);
    game.restore(&mut world, &snapshot).unwrap();
    world.send(Ping(20));
    assert_eq!(reader.read(&world).collect::<Vec<_>>(), [&Ping(20)]);
}

#[test]
fn pending_transient_events_are_dropped() {
    #[event(transient)]
    struct Beep(u32);

    let (mut world, mut game) = idle();
    let mut reader = world.event_reader::<Beep>();
    world.send(Beep(1));
    let snapshot = game.snapshot(&world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    world.send(Beep(2));
    assert_eq!(
        reader.read(&world).map(|beep| beep.0).collect::<Vec<_>>(),
        [2]
    );
}

#[test]
fn over_aligned_and_zero_sized_values_stay_aligned() {
    #[component]
    #[derive(Clone)]
    #[repr(align(256))]
    struct Wide(u8);
    #[component(sparse)]
    #[derive(Clone)]
    #[repr(align(128))]
    struct Empty;

    let (mut world, mut game) = idle();
    world.spawn_batch((0..3).map(|value| (Wide(value), Empty)));
    let snapshot = game.snapshot(&world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    world.spawn((Wide(3), Empty));
    let query = world.query::<(&Wide, &Empty)>();
    assert_eq!(
        query.iter().map(|(wide, _)| wide.0).collect::<Vec<_>>(),
        [0, 1, 2, 3]
    );
    assert!(
        query.iter().all(
            |(wide, empty)| (&raw const *wide).is_aligned() && (&raw const *empty).is_aligned()
        )
    );
}

#[tuple(A, B)]
#[derive(Clone, Default)]
struct Link;

fn links(world: &mut World) -> Vec<(u32, u32)> {
    let (mut pairs, mut links) = (world.pairs::<&Link, &A, &B>().unwrap(), Vec::new());
    pairs.for_each(|_, a, b| links.push((a.0, b.0)));
    links
}

#[test]
fn a_tuple_that_was_first_named_after_the_snapshot_starts_at_the_same_moment_again() {
    let (mut world, mut game) = idle();
    let snapshot = game.snapshot(&world).unwrap();
    for _ in 0..2 {
        for index in 0..2 {
            world.spawn(A(index));
            world.spawn(B(index));
            game.update(&mut world).unwrap();
        }
        assert_eq!(world.tuples().count(), 0);
        assert_eq!(links(&mut world), [(0, 0), (0, 1), (1, 0), (1, 1)]);
        game.restore(&mut world, &snapshot).unwrap();
    }
}

#[test]
fn a_tuple_that_a_younger_solver_names_stays_paired() {
    #[system]
    fn count(pairs: Pairs<&Link, (), ()>, mut notes: ResMut<Notes>) {
        notes.0.push(pairs.count().to_string());
    }
    solver! { Younger { jobs { count } } }

    let (mut world, mut game) = idle();
    world.spawn(A(0));
    world.spawn(B(0));
    let snapshot = game.snapshot(&world).unwrap();
    let mut younger = Younger::new(&mut world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    younger.update(&mut world).unwrap();
    assert_eq!(take_notes(&mut world), ["1"]);
}

#[test]
fn a_large_world_of_which_little_has_moved_finds_every_entity_again() {
    let (mut world, mut game) = idle();
    let entities = world.spawn_batch((0..2000).map(A));
    let (snapshot, before) = (game.snapshot(&world).unwrap(), rows(&world));
    world.despawn(entities[300]).unwrap();
    world.insert(entities[1023], B(0)).unwrap();
    let young = world.spawn_batch((0..600).map(A));
    game.restore(&mut world, &snapshot).unwrap();
    assert_eq!((rows(&world), world.len()), (before.clone(), 2000));
    assert!(
        before
            .iter()
            .all(|(entity, value)| world.get(*entity) == Some(&A(*value)))
    );
    assert!(young.iter().all(|entity| !world.contains(*entity)));
}

//! A reader that is passed over loses only what was sent since the last update in which it was on.

use ecs::prelude::*;
use std::time::Duration;

#[event]
struct Ping(u32);
#[resource(default)]
#[derive(Default)]
struct Heard(Vec<u32>);
#[resource]
struct Open(bool);

#[condition]
fn open(open: Res<Open>) -> bool {
    open.0
}

#[system]
fn hear(mut pings: EventReader<Ping>, mut heard: ResMut<Heard>) {
    heard.0.extend(pings.read().map(|ping| ping.0));
}

#[system]
fn send(number: In<u32>, mut pings: EventWriter<Ping>) {
    pings.send(Ping(*number));
}

fn heard(world: &World) -> &[u32] {
    &world.resource::<Heard>().unwrap().0
}

#[test]
fn a_false_when_keeps_what_waited_for_a_fixed_step() {
    solver! { Game { needs(Open) jobs { when(open) { fixed(10) { hear } } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world, Open(true)).unwrap();
    for (number, is_open, millis) in [(1, true, 10), (2, true, 10), (3, false, 10), (4, true, 100)]
    {
        world.insert_resource(Open(is_open));
        world.send(Ping(number));
        world.advance_time(Duration::from_millis(millis));
        game.update(&mut world).unwrap();
    }
    assert_eq!(heard(&world), [1, 2, 4]);
}

#[test]
fn a_false_when_keeps_what_was_sent_after_the_reader_in_an_open_update() {
    solver! { Game { needs(Open) jobs(u32) { when(open) { hear }, send } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world, Open(true)).unwrap();
    for (number, is_open) in [(1, true), (2, false), (3, true)] {
        world.insert_resource(Open(is_open));
        game.update(&mut world, number).unwrap();
    }
    assert_eq!(heard(&world).first(), Some(&1));
}

#[test]
fn a_switch_that_is_undone_between_two_updates_loses_nothing() {
    solver! { Game { jobs(u32) { hear, send } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world, 1).unwrap();
    game.disable::<hear>();
    game.enable::<hear>();
    game.update(&mut world, 2).unwrap();
    assert_eq!(heard(&world), [1]);
}

#[test]
fn a_reader_that_is_disabled_for_one_update_keeps_what_was_waiting() {
    solver! { Game { jobs(u32) { send, fixed(10) { hear } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    world.advance_time(Duration::from_millis(10));
    game.update(&mut world, 1).unwrap();
    game.disable::<hear>();
    game.update(&mut world, 2).unwrap();
    game.enable::<hear>();
    world.advance_time(Duration::from_millis(100));
    game.update(&mut world, 3).unwrap();
    assert_eq!(heard(&world), [1, 3]);
}

#[test]
fn a_reader_that_its_single_skips_keeps_what_was_waiting() {
    #[component]
    struct Player;
    #[system]
    fn hear_as_player(_: Single<&Player>, mut pings: EventReader<Ping>, mut heard: ResMut<Heard>) {
        heard.0.extend(pings.read().map(|ping| ping.0));
    }
    solver! { Game { jobs(u32) { hear_as_player, send } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let player = world.spawn(Player);
    game.update(&mut world, 1).unwrap();
    world.despawn(player).unwrap();
    game.update(&mut world, 2).unwrap();
    world.spawn(Player);
    game.update(&mut world, 3).unwrap();
    assert_eq!(heard(&world).first(), Some(&1));
}

#[test]
fn a_reader_whose_places_take_turns_misses_nothing() {
    solver! { Game { needs(Open) jobs(u32) { send, when(open) { hear }, when(!open) { hear.again() } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world, Open(true)).unwrap();
    for number in 0..4 {
        world.insert_resource(Open(number % 2 == 0));
        game.update(&mut world, number).unwrap();
    }
    assert_eq!(heard(&world), [0, 1, 2, 3]);
}

#[test]
fn what_waits_for_a_reader_that_is_off_comes_back_with_a_restore() {
    #[event]
    #[derive(Clone)]
    struct Note(u32);
    #[resource(default, transient)]
    #[derive(Default)]
    struct Notes(Vec<u32>);
    #[system]
    fn write(number: In<u32>, mut notes: EventWriter<Note>) {
        notes.send(Note(*number));
    }
    #[system]
    fn read(mut notes: EventReader<Note>, mut read: ResMut<Notes>) {
        read.0.extend(notes.read().map(|note| note.0));
    }
    solver! { Game { jobs(u32) { read, write } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world, 1).unwrap();
    game.disable::<read>();
    game.update(&mut world, 2).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    for _ in 0..2 {
        game.enable::<read>();
        (3..5).for_each(|number| game.update(&mut world, number).unwrap());
        game.restore(&mut world, &snapshot).unwrap();
    }
    assert_eq!(world.resource::<Notes>().unwrap().0, [1, 3, 1, 3]);
}

#[test]
fn pairs_that_began_or_ended_wait_as_events_do() {
    #[component]
    struct Bead;
    #[tuple(Bead, Bead, unordered)]
    #[derive(Default)]
    struct Thread;
    #[system]
    fn count(mut began: Began<Thread>, mut ended: Ended<Thread>, mut heard: ResMut<Heard>) {
        heard
            .0
            .extend([began.read().count() as u32, ended.read().count() as u32]);
    }
    solver! { Game { needs(Open) jobs { when(open) { fixed(1) { count } } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world, Open(true)).unwrap();
    let beads = world.spawn_batch([Bead, Bead, Bead]);
    game.update(&mut world).unwrap();
    for (bead, is_open) in [(beads[0], true), (beads[1], false)] {
        world.despawn(bead).unwrap();
        world.insert_resource(Open(is_open));
        game.update(&mut world).unwrap();
    }
    world.insert_resource(Open(true));
    world.advance_time(Duration::from_secs(1));
    game.update(&mut world).unwrap();
    assert_eq!(heard(&world), [3, 2]);
}

#[test]
fn run_system_gives_one_event_to_each_of_two_new_readers() {
    #[system]
    fn echo(pings: EventReader<Ping>, heard: ResMut<Heard>) {
        hear(pings, heard);
    }
    let mut world = World::new();
    world.run_system::<send>(7).unwrap();
    world.run_system::<hear>(()).unwrap();
    world.run_system::<echo>(()).unwrap();
    assert_eq!(heard(&world), [7, 7]);
}

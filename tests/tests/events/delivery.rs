//! Who gets an event, and when it is freed.

use std::time::Duration;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, Token, Tokens, on_every_executor};

#[event]
struct Ping(u32);
#[event]
struct Parcel(#[expect(dead_code, reason = "it is only dropped")] Token);
#[resource(default)]
#[derive(Default)]
struct Open(bool);

#[condition]
fn open(open: Res<Open>) -> bool {
    open.0
}

#[system]
fn send(time: Res<Time>, mut pings: EventWriter<Ping>) {
    pings.send(Ping(time.frame() as u32));
}

#[system]
fn hear<const NAME: char>(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
    for ping in pings.read() {
        log.note(format!("{NAME}{}", ping.0));
    }
}

#[system]
fn unwrap(mut parcels: EventReader<Parcel>, mut log: ResMut<Log>) {
    log.note(parcels.read().count());
}

#[test]
fn a_reader_after_the_writer_hears_it_in_the_same_frame_and_one_before_in_the_next() {
    solver! { Game { jobs { hear::<'a'>, send, hear::<'b'> } } }
    let log = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        for _ in 0..3 {
            world.advance_time(Duration::ZERO);
            game.update(&mut world).unwrap();
        }
        Log::take(&mut world)
    });
    assert_eq!(log, "b1 a1 b2 a2 b3");
}

#[test]
fn a_reader_inside_fixed_gets_each_event_once_through_idle_and_busy_frames() -> Result<(), Error> {
    solver! { Game { jobs { send, fixed(60) { hear::<'a'> } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    for millis in [1; 10].into_iter().chain([100]) {
        assert_eq!(Log::take(&mut world), "");
        world.advance_time(Duration::from_millis(millis));
        game.update(&mut world)?;
    }
    assert_eq!(Log::take(&mut world), "a1 a2 a3 a4 a5 a6 a7 a8 a9 a10 a11");
    Ok(())
}

#[test]
fn what_a_reader_inside_fixed_held_back_is_freed_once_it_has_taken_a_step() -> Result<(), Error> {
    solver! { Game { jobs { fixed(60) { unwrap } } } }
    let (mut world, tokens) = (World::new(), Tokens::default());
    let mut game = Game::new(&mut world)?;
    for (millis, kept) in [(1, 1), (1, 2), (1, 3), (50, 0), (1, 1)] {
        world.send(Parcel(tokens.issue()));
        world.advance_time(Duration::from_millis(millis));
        game.update(&mut world)?;
        assert_eq!(tokens.live(), kept);
    }
    assert_eq!(Log::take(&mut world), "4 0 0");
    Ok(())
}

#[test]
fn only_the_events_that_were_yielded_count_as_read() -> Result<(), Error> {
    #[system]
    fn sip(mut pings: EventReader<Ping>, count: In<usize>, mut log: ResMut<Log>) {
        let _never_advanced = pings.read();
        pings.read().take(*count).for_each(|ping| log.note(ping.0));
        log.note("|");
    }
    solver! { Game { jobs(usize) { sip } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    (0..5).for_each(|it| world.send(Ping(it)));
    [0, 2, 0, 1, 9, 9]
        .into_iter()
        .try_for_each(|count| game.update(&mut world, count))?;
    assert_eq!(Log::take(&mut world), "| 0 1 | | 2 | 3 4 | |");
    Ok(())
}

#[test]
fn a_system_in_two_places_has_one_place_in_the_queue() -> Result<(), Error> {
    solver! { Game { jobs { hear::<'a'>, send, hear::<'a'>.again(), when(open) { hear::<'a'>.again() } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    for ping in [7, 8] {
        world.send(Ping(ping));
        game.update(&mut world)?;
    }
    assert_eq!(Log::take(&mut world), "a7 a0 a8 a0");
    Ok(())
}

#[test]
fn the_host_sends_to_systems_and_reads_what_they_send() -> Result<(), Error> {
    solver! { Game { jobs { send, hear::<'a'> } } }
    let mut world = World::new();
    world.send(Ping(7));
    let mut reader = world.event_reader::<Ping>();
    let mut game = Game::new(&mut world)?;
    (0..2).try_for_each(|_| game.update(&mut world))?;
    assert_eq!(Log::take(&mut world), "a7 a0 a0");
    assert_eq!(
        reader.read(&World::new()).count(),
        0,
        "another world has none for it"
    );
    assert_eq!(
        Vec::from_iter(reader.read(&world).map(|it| it.0)),
        [7, 0, 0]
    );
    assert_eq!(reader.read(&world).count(), 0);
    Ok(())
}

#[test]
fn run_system_reads_each_event_once() -> Result<(), Error> {
    let mut world = World::new();
    for ping in [1, 2] {
        world.send(Ping(ping));
        world.run_system::<send>(())?;
        world.run_system::<hear<'a'>>(())?;
    }
    assert_eq!(Log::take(&mut world), "a1 a0 a2 a0");
    Ok(())
}

#[test]
fn a_reader_that_is_disabled_or_under_a_false_when_misses_what_is_sent_meanwhile()
-> Result<(), Error> {
    solver! { Game { jobs { send, when(open) { repeat(2) { hear::<'a'> } }, hear::<'b'> } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    for on in [true, false, false, true] {
        world.insert_resource(Open(on));
        if on {
            game.enable::<hear<'b'>>();
        } else {
            game.disable::<hear<'b'>>();
        }
        world.advance_time(Duration::ZERO);
        game.update(&mut world)?;
    }
    assert_eq!(Log::take(&mut world), "a1 b1 a4 b4");
    Ok(())
}

/// How many of five parcels, sent one before each update, this solver leaves in memory.
macro_rules! kept {
    ($($body:tt)*) => {{
        solver! { Game { $($body)* } }
        let (mut world, tokens) = (World::new(), Tokens::default());
        let mut game = Game::new(&mut world).unwrap();
        for _ in 0..5 {
            world.send(Parcel(tokens.issue()));
            game.update(&mut world).unwrap();
        }
        tokens.live()
    }};
}

#[test]
fn events_are_freed_when_no_reader_will_get_them() {
    assert_eq!(kept!(jobs { unwrap }), 0);
    assert_eq!(kept!(jobs {}), 0);
    assert_eq!(kept!(on_start { unwrap }), 0);
    assert_eq!(kept!(jobs { unwrap.disabled() }), 0);
    assert_eq!(kept!(jobs { when(open) { unwrap } }), 0);
    assert_eq!(kept!(jobs { when(open) { fixed(60) { unwrap } } }), 0);
}

#[test]
fn any_other_reader_holds_its_backlog() {
    assert_eq!(kept!(jobs { fixed(60) { unwrap } }), 5);
    assert_eq!(kept!(jobs { on_enter(open) { unwrap } }), 5);
    assert_eq!(kept!(group seldom { unwrap }), 5);
}

#[test]
fn a_reader_that_is_dropped_holds_nothing_back() -> Result<(), Error> {
    solver! { Idle { group seldom { unwrap } } }
    solver! { Busy { jobs { unwrap } } }
    let (mut world, tokens) = (World::new(), Tokens::default());
    let (idle, mut busy) = (Idle::new(&mut world)?, Busy::new(&mut world)?);
    let reader = world.event_reader::<Parcel>();
    world.send(Parcel(tokens.issue()));
    drop(idle);
    busy.update(&mut world)?;
    assert_eq!(tokens.live(), 1);
    drop(reader);
    busy.update(&mut world)?;
    assert_eq!(tokens.live(), 0);
    Ok(())
}

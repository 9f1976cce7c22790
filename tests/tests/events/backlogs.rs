//! How many old events a reader may hold back.

use ecs::prelude::*;
use std::sync::Arc;

/// Each holds the token, so that its count is the number of events alive.
#[event]
struct Spark(#[allow(dead_code)] Arc<()>);
#[resource]
struct Source {
    token: Arc<()>,
    per_update: usize,
}
#[resource(default)]
#[derive(Default)]
struct Heard(usize);

#[system]
fn emit(source: Res<Source>, mut sparks: EventWriter<Spark>) {
    sparks.send_batch((0..source.per_update).map(|_| Spark(source.token.clone())));
}

#[system]
fn forgotten_reader(mut sparks: EventReader<Spark>, mut heard: ResMut<Heard>) {
    heard.0 += sparks.read().count();
}

solver! { Emitter { needs(Source) jobs { emit } } }

fn source(per_update: usize) -> Source {
    Source {
        token: Arc::new(()),
        per_update,
    }
}

/// Sends 3,000,000 events, checks that fewer than 2,000,000 are ever kept, and gives the failures' text.
fn flood(
    world: &mut World,
    mut update: impl FnMut(&mut World) -> Result<(), ecs::RunError>,
) -> String {
    let (mut most, mut failures) = (0, String::new());
    for _ in 0..30 {
        failures.extend(update(world).err().map(|error| error.to_string()));
        most = most.max(Arc::strong_count(&world.resource::<Source>().unwrap().token) - 1);
    }
    assert!(most < 2_000_000, "{most} events were kept");
    failures
}

#[test]
fn a_group_that_is_never_called_again_has_a_bounded_backlog_and_is_named() {
    solver! { Game { needs(Source) jobs { emit } group menu { forgotten_reader } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world, source(100_000)).unwrap();
    game.menu(&mut world).unwrap();
    let failures = flood(&mut world, |world| game.update(world));
    assert!(failures.contains("forgotten_reader"), "{failures:?}");
}

#[test]
fn a_reader_that_run_system_ran_once_has_a_bounded_backlog_and_is_named() {
    let mut world = World::new();
    let mut game = Emitter::new(&mut world, source(100_000)).unwrap();
    world.run_system::<forgotten_reader>(()).unwrap();
    let mut failures = flood(&mut world, |world| game.update(world));
    failures.extend(
        world
            .run_system::<forgotten_reader>(())
            .err()
            .map(|error| error.to_string()),
    );
    assert!(failures.contains("forgotten_reader"), "{failures:?}");
}

#[test]
fn a_host_cursor_that_never_reads_has_a_bounded_backlog() {
    let mut world = World::new();
    let mut game = Emitter::new(&mut world, source(100_000)).unwrap();
    let _cursor = world.event_reader::<Spark>();
    flood(&mut world, |world| game.update(world));
}

#[test]
fn a_burst_from_the_previous_update_is_no_backlog() {
    solver! { Game { needs(Source) jobs { forgotten_reader, emit } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world, source(1_500_000)).unwrap();
    game.update(&mut world).unwrap();
    world.insert_resource(source(0));
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Heard>().unwrap().0, 1_500_000);
}

mod with_a_stated_limit {
    use ecs::prelude::*;
    use ecs_tests::{Log, Token, Tokens};

    #[event(max_backlog = 3)]
    struct Memo(
        u32,
        #[expect(dead_code, reason = "it is only dropped")] Token,
    );
    #[resource(default)]
    #[derive(Default)]
    struct Desk(u32, Tokens);

    impl Desk {
        fn memo(&mut self) -> Memo {
            self.0 += 1;
            Memo(self.0, self.1.issue())
        }
    }

    #[system]
    fn write(count: In<u32>, mut desk: ResMut<Desk>, mut memos: EventWriter<Memo>) {
        memos.send_batch((0..*count).map(|_| desk.memo()));
    }

    #[system]
    fn file(mut memos: EventReader<Memo>, mut log: ResMut<Log>) {
        memos.read().for_each(|memo| log.note(memo.0));
    }

    fn kept(world: &World) -> usize {
        world.resource::<Desk>().unwrap().1.live()
    }

    #[test]
    fn the_oldest_go_with_one_failure_each_time_the_reader_falls_behind() {
        solver! { Office { jobs(u32) { write } group tidy { file } } }
        let mut world = World::new();
        let mut office = Office::new(&mut world).unwrap();
        for expected in ["6 7 8 9 10", "16 17 18 19 20"] {
            let errors: Vec<_> = (0..10)
                .filter_map(|_| office.update(&mut world, 1).err())
                .collect();
            assert_eq!(errors.len(), 1, "{errors:?}");
            assert_eq!(errors[0].failures()[0].system(), "file");
            office.tidy(&mut world).unwrap();
            assert_eq!(Log::take(&mut world), expected);
        }
    }

    #[test]
    fn other_solvers_and_groups_do_not_make_a_burst_old() {
        solver! { Office { jobs(u32) { file, write } group idle {} } }
        solver! { View { jobs {} } }
        let mut world = World::new();
        let (mut office, mut view) = (
            Office::new(&mut world).unwrap(),
            View::new(&mut world).unwrap(),
        );
        for count in [6, 0] {
            office.update(&mut world, count).unwrap();
            office.idle(&mut world).unwrap();
            view.update(&mut world).unwrap();
        }
        assert_eq!(Log::take(&mut world), "1 2 3 4 5 6");
    }

    #[test]
    fn a_reader_that_is_off_holds_only_what_was_waiting() {
        solver! { Office { jobs(u32) { file, write } } }
        let mut world = World::new();
        let mut office = Office::new(&mut world).unwrap();
        office.update(&mut world, 2).unwrap();
        office.disable::<file>();
        for _ in 0..10 {
            office.update(&mut world, 5).unwrap();
            assert_eq!(kept(&world), 2);
        }
        office.enable::<file>();
        office.update(&mut world, 0).unwrap();
        assert_eq!((&*Log::take(&mut world), kept(&world)), ("1 2", 0));
    }

    #[test]
    fn events_with_no_reader_are_bounded_and_the_first_reader_is_told() {
        let by_host = |world: &mut World| {
            let memo = world.resource_mut::<Desk>().unwrap().memo();
            world.send(memo);
        };
        let by_system = |world: &mut World| world.run_system::<write>(1).unwrap();
        for send in [by_host, by_system] {
            let mut world = World::new();
            world.insert_resource(Desk::default());
            (0..100).for_each(|_| send(&mut world));
            assert!(kept(&world) <= 5, "{} were kept", kept(&world));
            let error = world.run_system::<file>(()).unwrap_err();
            assert_eq!(error.failures()[0].system(), "file");
            assert!(Log::take(&mut world).ends_with("98 99 100"));
        }
    }
}

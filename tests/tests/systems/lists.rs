//! `SystemList` and `forget_system`.

use ecs::Error;
use ecs::prelude::*;
use ecs::rand_core::Rng;
use ecs_tests::{Log, noting, panic_of};

#[component]
#[derive(Clone)]
struct Health(u32);

noting! { #[system] a, b; }

#[system]
fn count(mut runs: Local<u32>, mut log: ResMut<Log>) {
    *runs += 1;
    log.note(*runs);
}

fn notes_of(list: &mut SystemList, world: &mut World) -> String {
    list.run(world).unwrap();
    Log::take(world)
}

#[test]
fn entries_run_in_order_and_each_sees_the_commands_of_the_last() {
    #[system]
    fn spawn(mut commands: Commands) {
        commands.spawn(Health(1));
    }
    let mut list = SystemList::new();
    list.add::<b>();
    list.add::<spawn>();
    list.add_fn(|world| Log::note_in(world, world.len()));
    list.add::<a>();
    assert_eq!(notes_of(&mut list, &mut World::new()), "b 1 a");
}

#[test]
fn each_entry_has_a_state_of_its_own() {
    let (mut list, mut world) = (SystemList::new(), World::new());
    list.add::<count>();
    world.run_system::<count>(()).unwrap();
    assert_eq!(notes_of(&mut list, &mut world), "1 1");
    list.add::<count>();
    assert_eq!(notes_of(&mut list, &mut world), "2 1");
}

#[test]
fn a_stale_id_or_that_of_another_list_removes_nothing() {
    let [mut list, mut other] = [(); 2].map(|()| SystemList::new());
    let (first, foreign) = (list.add::<a>(), other.add::<a>());
    assert!(!list.remove(foreign));
    assert!(list.remove(first));
    list.add::<b>();
    assert!(!list.remove(first));
    assert_eq!(notes_of(&mut list, &mut World::new()), "b");
}

#[test]
fn failures_are_listed_by_name_and_stop_no_other_entry() {
    #[resource]
    struct Absent;
    #[system]
    fn refuse() -> Result<(), &'static str> {
        Err("no")
    }
    #[system]
    fn need(_: Res<Absent>) {}
    let (mut list, mut world) = (SystemList::new(), World::new());
    list.add::<refuse>();
    list.add::<need>();
    list.add::<a>();
    let error = list.run(&mut world).unwrap_err();
    let names: Vec<_> = error.failures().iter().map(|it| it.system()).collect();
    assert_eq!(names, ["refuse", "need"]);
    assert_eq!(Log::take(&mut world), "a");
}

#[test]
fn a_panic_drops_the_commands_of_its_entry_and_leaves_the_list_usable() {
    #[system]
    fn explode(mut commands: Commands) {
        commands.spawn(Health(1));
        panic!("boom");
    }
    let (mut list, mut world) = (SystemList::new(), World::new());
    list.add::<count>();
    let bomb = list.add::<explode>();
    list.add::<a>();
    assert_eq!(panic_of(|| list.run(&mut world)), "boom");
    list.remove(bomb);
    assert_eq!(notes_of(&mut list, &mut world), "1 2 a");
    assert!(world.is_empty());
}

#[test]
fn a_list_refuses_another_world_and_stops_when_its_own_is_swapped() {
    let is_wrong_world = |error: ecs::RunError| {
        let error = error.failures()[0].error().downcast_ref();
        matches!(error, Some(Error::WrongWorld { .. }))
    };
    let (mut list, mut world, mut other) = (SystemList::new(), World::new(), World::new());
    list.add::<a>();
    list.run(&mut world).unwrap();
    assert!(is_wrong_world(list.run(&mut other).unwrap_err()));
    assert_eq!(Log::take(&mut other), "");

    list.add_fn(|world| *world = World::new());
    list.add::<b>();
    assert!(is_wrong_world(list.run(&mut world).unwrap_err()));
    assert_eq!(Log::take(&mut world), "");
}

#[test]
fn entries_of_one_system_draw_their_own_numbers_whatever_else_is_listed() {
    #[system]
    fn draw(mut random: Random, mut log: ResMut<Log>) {
        log.note(random.next_u64());
    }
    #[system]
    fn idle(_: Random) {}
    let draws = |with_others: bool| {
        let mut list = SystemList::new();
        for _ in 0..3 {
            with_others.then(|| list.add::<idle>());
            list.add::<draw>();
        }
        notes_of(&mut list, &mut World::new())
    };
    let notes = draws(false);
    let distinct: std::collections::BTreeSet<_> = notes.split(' ').collect();
    assert_eq!(distinct.len(), 3);
    assert_eq!(draws(true), notes);
}

#[event(max_backlog = 0)]
struct Ping;

#[system]
fn hear(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
    log.note(pings.read().count());
}

#[test]
fn one_run_is_one_frame_however_many_entries_it_has() {
    let (mut list, mut world) = (SystemList::new(), World::new());
    list.add::<hear>();
    list.add_fn(|world| world.send(Ping));
    for _ in 0..3 {
        list.add_fn(|world| world.run_system::<a>(()).unwrap());
        list.add::<b>();
    }
    list.add::<hear>();
    assert_eq!(notes_of(&mut list, &mut world), "0 a b a b a b 1");
    assert_eq!(notes_of(&mut list, &mut world), "1 a b a b a b 1");
}

#[test]
fn a_transient_action_keeps_a_list_through_a_restore() {
    #[derive(Default)]
    struct Mods(SystemList);
    #[solver_action(transient)]
    impl Mods {
        fn update(&mut self, world: &mut World) -> Result<(), ecs::RunError> {
            self.0.run(world)
        }
    }
    #[system(changed(Health))]
    fn show(health: &Health, mut log: ResMut<Log>) {
        log.note(format!("health={}", health.0));
    }
    solver! { Game { on_jobs_complete { Mods } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let hero = world.spawn(Health(9));
    let snapshot = game.snapshot(&world).unwrap();
    game.system_mut::<Mods>().0.add::<count>();
    game.system_mut::<Mods>().0.add::<show>();
    world.get_mut::<Health>(hero).unwrap().0 = 4;
    game.update(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(Log::take(&mut world), "1 health=4 2");
    game.restore(&mut world, &snapshot).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(Log::take(&mut world), "3 health=9");
}

#[test]
fn an_entry_has_its_pairs_after_a_restore_to_before_it_was_added() {
    #[component]
    #[derive(Clone)]
    struct Thorn;
    #[tuple(Health, Thorn)]
    #[derive(Clone, Default)]
    struct Prick;
    #[system]
    fn pairs(pairs: Pairs<&Prick, (), ()>, mut log: ResMut<Log>) {
        log.note(pairs.count());
    }
    solver! { Game { jobs {} } }

    let (mut list, mut world) = (SystemList::new(), World::new());
    let mut game = Game::new(&mut world).unwrap();
    world.spawn(Health(1));
    world.spawn(Thorn);
    let snapshot = game.snapshot(&world).unwrap();
    list.add::<pairs>();
    for _ in 0..2 {
        assert_eq!(notes_of(&mut list, &mut world), "1");
        game.restore(&mut world, &snapshot).unwrap();
    }
}

#[test]
fn a_forgotten_system_starts_afresh() {
    let mut world = World::new();
    assert!(!world.forget_system::<count>());
    for _ in 0..2 {
        world.run_system::<count>(()).unwrap();
        world.run_system::<count>(()).unwrap();
        assert!(world.forget_system::<count>());
    }
    assert_eq!(Log::take(&mut world), "1 2 1 2");
}

#[test]
fn a_forgotten_or_removed_reader_holds_no_events_back() {
    let (mut list, mut world) = (SystemList::new(), World::new());
    let id = list.add::<hear>();
    list.run(&mut world).unwrap();
    world.run_system::<hear>(()).unwrap();
    list.remove(id);
    world.forget_system::<hear>();
    for _ in 0..4 {
        world.send(Ping);
        list.run(&mut world).unwrap();
    }
}

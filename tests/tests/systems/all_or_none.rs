//! A stateful system runs all of its methods, or none.

use ecs::prelude::*;

#[component]
struct Mass;
#[resource(default)]
#[derive(Default)]
struct Calls(Vec<&'static str>);

#[test]
fn run_system_calls_no_method_if_a_later_one_lacks_its_resource() {
    #[resource]
    struct Ledger;
    #[derive(Default)]
    struct Scales;
    #[system]
    impl Scales {
        fn pre(&mut self, mut calls: ResMut<Calls>) {
            calls.0.push("pre");
        }
        fn for_each(&mut self, _: &Mass, mut calls: ResMut<Calls>) {
            calls.0.push("for_each");
        }
        fn post(&mut self, _: Res<Ledger>) {}
    }

    let mut world = World::new();
    world.insert_resource(Calls::default());
    world.spawn(Mass);
    let error = world.run_system::<Scales>(()).unwrap_err();
    assert!(error.to_string().contains("Ledger"), "{error}");
    assert_eq!(world.resource::<Calls>().unwrap().0, [""; 0]);
}

#[test]
fn a_single_with_no_match_in_pre_skips_the_whole_system() {
    #[component]
    struct Camera;
    #[derive(Default)]
    struct Cull;
    #[system]
    impl Cull {
        fn pre(&mut self, _: Single<&Camera>, mut calls: ResMut<Calls>) {
            calls.0.push("pre");
        }
        fn for_each(&mut self, _: &Mass, mut calls: ResMut<Calls>) {
            calls.0.push("for_each");
        }
        fn post(&mut self, mut calls: ResMut<Calls>) {
            calls.0.push("post");
        }
    }
    solver! { Game { jobs { Cull } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    world.spawn(Mass);
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Calls>().unwrap().0, [""; 0]);
    world.spawn(Camera);
    game.update(&mut world).unwrap();
    assert_eq!(
        world.resource::<Calls>().unwrap().0,
        ["pre", "for_each", "post"]
    );
}

#[component]
struct Lamp;

#[test]
fn a_single_in_any_method_stops_the_others_and_several_matches_are_one_failure() {
    #[derive(Default)]
    struct Shade;
    #[system]
    impl Shade {
        #[solver_action(on_scheduling)]
        fn open(&mut self, mut calls: ResMut<Calls>) {
            calls.0.push("open");
        }
        fn pre(&mut self, mut calls: ResMut<Calls>) {
            calls.0.push("pre");
        }
        fn for_each(&self, _: &Mass) {}
        fn post(&mut self, _: Single<&Lamp>) {}
        #[solver_action(on_jobs_complete)]
        fn close(&mut self, _: Single<&Mass>, mut calls: ResMut<Calls>) {
            calls.0.push("close");
        }
    }
    solver! { Game { jobs { Shade } } }

    for (lamps, masses, failures, calls) in [(0, 1, 0, 0), (1, 0, 0, 0), (2, 1, 1, 0), (1, 1, 0, 3)]
    {
        let outcome = ecs_tests::on_every_executor(|executor| {
            let mut world = World::new();
            let mut game = Game::new(&mut world).unwrap();
            game.set_executor(executor);
            world.spawn_batch((0..lamps).map(|_| Lamp));
            world.spawn_batch((0..masses).map(|_| Mass));
            [game.update(&mut world), world.run_system::<Shade>(())].map(|it| {
                (
                    it.err().map_or(0, |it| it.failures().len()),
                    world.resource::<Calls>().unwrap().0.len(),
                )
            })
        });
        assert_eq!(outcome, [(failures, 2 * calls); 2]);
    }
}

#[test]
fn a_system_waits_for_an_activate_that_its_single_has_skipped() {
    #[derive(Default)]
    struct Moth;
    #[system]
    impl Moth {
        fn activate(&mut self, _: Single<&Lamp>, mut calls: ResMut<Calls>) {
            calls.0.push("activate");
        }
        fn update(&mut self, mut calls: ResMut<Calls>) {
            calls.0.push("update");
        }
    }
    solver! { Game { jobs { Moth } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    for _ in 0..2 {
        game.update(&mut world).unwrap();
        world.run_system::<Moth>(()).unwrap();
        world.spawn(Lamp);
    }
    assert_eq!(
        world.resource::<Calls>().unwrap().0,
        ["activate", "update"].repeat(2)
    );
}

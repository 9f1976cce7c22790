//! Switching a system through its item in the plan.

use ecs::prelude::*;

use crate::item;

#[resource(default)]
#[derive(Default)]
struct Log(Vec<&'static str>);

#[system]
fn first(mut log: ResMut<Log>) {
    log.0.push("first");
}

#[system]
fn second(mut log: ResMut<Log>) {
    log.0.push("second");
}

solver! { Game { jobs { first, second.disabled() } } }
solver! { Twin { jobs { first, second } } }

mod namesake {
    ecs::solver! { pub Game { jobs { super::second, super::first } } }
}

#[test]
fn an_item_switches_the_same_system_as_its_type() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    for system in Game::PLAN.systems() {
        let enabled = game.is_system_enabled(system).unwrap();
        game.set_system_enabled(system, !enabled).unwrap();
    }
    assert!(!game.is_enabled::<first>() && game.is_enabled::<second>());
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Log>().unwrap().0, ["second"]);
}

#[test]
fn the_item_of_a_step_switches_its_system() {
    let mut game = Game::new(&mut World::new()).unwrap();
    let system = Game::PLAN.sections()[0].steps()[1].system().unwrap();
    game.set_system_enabled(system, true).unwrap();
    assert!(game.is_enabled::<second>());
}

#[test]
fn another_plans_item_is_refused_and_switches_nothing() {
    let mut game = Game::new(&mut World::new()).unwrap();
    for foreign in [item::<Twin>("first"), item::<namesake::Game>("first")] {
        let error = game.set_system_enabled(foreign, false).unwrap_err();
        assert!(matches!(
            error,
            ecs::Error::WrongPlan {
                system: "first",
                solver: "Game",
                ..
            }
        ));
        assert!(game.is_system_enabled(foreign).is_err());
    }
    assert!(game.is_enabled::<first>());
}

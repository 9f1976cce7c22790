//! States with several solvers, with groups, and in snapshots.

use ecs::prelude::*;

use crate::{Mode, Noted, Screen, Sky, enter, frame, show, started};

solver! { Watcher { jobs { show::<Screen> } } }
solver! { Pauses { entering(Mode::Running | Mode::Paused) { enter::<Mode> } } }

#[test]
fn only_the_solver_with_the_phases_makes_the_changes() {
    let (mut world, mut game) = started(Screen::Menu);
    let mut watcher = Watcher::new(&mut world).unwrap();
    world.set_state(Screen::Play);
    assert_eq!(frame!(watcher, world), "Menu");
    assert_eq!(frame!(game, world), "-Menu +Play +Running");
    assert_eq!(frame!(watcher, world), "Play");
    drop(game);
    world.set_state(Screen::Menu);
    assert_eq!(frame!(watcher, world), "Menu");
}

#[test]
fn a_second_solver_with_phases_for_the_family_fails_until_the_first_is_dropped() {
    let (mut world, game) = started(Screen::Play);
    let error = Pauses::new(&mut world).err().unwrap();
    assert!(matches!(error, ecs::Error::StateOwned { state, .. } if state.ends_with("Screen")));
    drop(game);
    assert_eq!(frame!(Pauses::new(&mut world).unwrap(), world), "+Running");
}

#[test]
fn solvers_may_own_unrelated_states() {
    solver! { Weather { entering(Sky::Night) { enter::<Sky> } } }
    let mut world = World::new();
    let mut pauses = Pauses::new(&mut world).unwrap();
    let mut weather = Weather::new(&mut world).unwrap();
    world.set_state(Sky::Night);
    world.set_state(Screen::Play);
    assert_eq!(frame!(pauses, world), "+Running");
    assert_eq!(frame!(weather, world), "+Night");
}

#[test]
fn a_group_makes_no_change() {
    solver! { Game { group draw { during(Screen::Menu) { show::<Screen> } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    game.draw(&mut world).unwrap();
    assert_eq!(frame!(game, world), "");
    world.set_state(Screen::Play);
    game.draw(&mut world).unwrap();
    assert_eq!(frame!(game, world), "Menu");
}

#[test]
fn a_restore_brings_back_values_and_requests_and_runs_no_phase() {
    let (mut world, mut game) = started(Screen::Play);
    world.spawn(DespawnOnExit(Mode::Running));
    let calm = game.snapshot(&world).unwrap();
    world.set_state(Mode::Paused);
    let asked = game.snapshot(&world).unwrap();
    for _ in 0..2 {
        world.set_state(Screen::Menu);
        frame!(game, world);
        world.set_state(Sky::Night);
        game.restore(&mut world, &calm).unwrap();
        assert_eq!(frame!(game, world), "");
        assert_eq!((world.resource(), world.len()), (Some(&Mode::Running), 1));
        game.restore(&mut world, &asked).unwrap();
        assert_eq!(frame!(game, world), "-Running +Paused +Map");
        assert_eq!(world.len(), 0);
    }
}

#[test]
fn a_snapshot_from_before_the_first_update_enters_again() {
    let mut world = World::new();
    let mut game = Noted::new(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    world.set_state(Screen::Play);
    frame!(game, world);
    game.restore(&mut world, &snapshot).unwrap();
    assert_eq!(world.resource::<Mode>(), None);
    assert_eq!(frame!(game, world), "+Menu +Day");
}

#[test]
fn a_generic_state_is_in_snapshots_with_no_option() {
    #[state]
    #[derive(Clone, Debug, Default, PartialEq)]
    struct Pick<T>(T);
    solver! { Game { jobs { show::<Pick<u8>> } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    world.spawn(DespawnOnExit(Pick(1_u8)));
    world.set_state(Pick(1_u8));
    let snapshot = game.snapshot(&world).unwrap();
    world.set_state(Pick(2_u8));
    assert_eq!(frame!(game, world), "Pick(2)");
    game.restore(&mut world, &snapshot).unwrap();
    assert_eq!(frame!(game, world), "Pick(1)");
}

#[test]
fn the_systems_of_a_change_are_switched_and_timed_like_others() {
    let (mut world, mut game) = started(Screen::Menu);
    game.start_timings();
    game.disable::<crate::leave<Screen>>();
    world.set_state(Screen::Menu);
    assert_eq!(frame!(game, world), "+Menu");
    let table = game.timings().to_string();
    assert!(table.contains("enter<Screen>"), "{table}");
}

#[test]
fn entering_reads_the_events_that_were_sent_since_it_last_ran() {
    #[event]
    struct Died(u8);
    #[system]
    fn mourn(mut died: EventReader<Died>, mut log: ResMut<ecs_tests::Log>) {
        died.read().for_each(|it| log.note(it.0));
    }
    solver! { Game { entering(Sky::Night) { mourn } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    for number in 0..3 {
        world.send(Died(number));
        assert_eq!(frame!(game, world), "");
    }
    world.set_state(Sky::Night);
    assert_eq!(frame!(game, world), "0 1 2");
}

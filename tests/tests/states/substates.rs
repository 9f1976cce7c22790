//! States that exist only while another has certain values.

use ecs::prelude::*;
use ecs_tests::Log;

use crate::{Mode, Noted, Page, Screen, frame, show, started};

#[test]
fn a_change_leaves_from_the_inside_and_enters_from_the_outside() {
    let (mut world, mut game) = started(Screen::Level(1));
    world.set_state(Mode::Paused);
    assert_eq!(frame!(game, world), "-Running +Paused +Map");
    world.set_state(Screen::Level(2));
    let expected = "-Map -Paused -Level(1) +Level(2) +Running";
    assert_eq!(frame!(game, world), expected);
    world.set_state(Screen::Menu);
    assert_eq!(frame!(game, world), "-Running -Level(2) +Menu");
    assert_eq!(world.resource::<Mode>(), None);
}

#[test]
fn parents_change_first_whatever_the_order_asked() {
    let (mut world, mut game) = started(Screen::Menu);
    world.set_state(Page::Bag);
    world.set_state(Mode::Paused);
    world.set_state(Screen::Play);
    let expected = "-Menu +Play +Running -Running +Paused +Map -Map +Bag";
    assert_eq!(frame!(game, world), expected);
}

#[test]
fn a_request_for_an_absent_substate_is_dropped() {
    let (mut world, mut game) = started(Screen::Play);
    world.set_state(Mode::Paused);
    world.set_state(Screen::Menu);
    assert_eq!(frame!(game, world), "-Running -Play +Menu");
    world.set_state(Screen::Play);
    assert_eq!(frame!(game, world), "-Menu +Play +Running");
}

#[test]
fn the_first_update_enters_the_substates_that_were_asked_for() {
    let mut world = World::new();
    world.set_state(Mode::Paused);
    world.set_state(Screen::Play);
    let mut game = Noted::new(&mut world).unwrap();
    assert_eq!(frame!(game, world), "+Play +Paused +Map +Day");
}

#[test]
fn an_absent_substate_skips_all_of_a_system_that_takes_it() {
    #[derive(Default)]
    struct Staged;
    #[system]
    impl Staged {
        fn pre(&mut self, mut log: ResMut<Log>) {
            log.note("pre");
        }
        fn for_each(&self, _: Entity, _: Res<Mode>) {}
    }
    #[system]
    fn either(mode: Option<Res<Mode>>, mut log: ResMut<Log>) {
        log.note(mode.is_some());
    }
    solver! { Game { jobs { show::<Mode>, Staged, either } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    assert_eq!(frame!(game, world), "false");
    world.run_system::<show<Mode>>(()).unwrap();
    world.set_state(Screen::Play);
    assert_eq!(frame!(game, world), "Running pre true");
    world.set_state(Screen::Menu);
    assert_eq!(frame!(game, world), "false");
}

#[test]
fn a_substate_that_is_first_named_late_exists_if_its_parent_matches() {
    solver! { Outer { jobs { show::<Screen> } } }
    solver! { Inner { jobs { during(Mode::Running) { show::<Mode> } } } }
    let mut world = World::new();
    world.set_state(Screen::Play);
    assert_eq!(frame!(Outer::new(&mut world).unwrap(), world), "Play");
    assert_eq!(frame!(Inner::new(&mut world).unwrap(), world), "Running");
}

//! When a state changes, and what runs then.

use ecs::prelude::*;
use ecs_tests::{Log, on_every_executor, panic_of};

use crate::{Mode, Noted, Notes, Screen, Sky, frame, show, started};

#[system]
fn play(mut commands: Commands) {
    commands.set_state(Screen::Play);
}

#[test]
fn the_first_update_enters_the_default_between_on_start_and_on_scheduling() {
    #[solver_action]
    fn start(mut log: ResMut<Log>) {
        log.note("start");
    }
    solver! {
        Game {
            on_start { start, during(Screen::Menu) { show::<Sky> } }
            on_scheduling { show::<Screen> }
            jobs { Notes }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    assert_eq!(world.resource(), Some(&Screen::Menu));
    assert_eq!(frame!(game, world), "start +Menu +Day Menu");
    assert_eq!(frame!(game, world), "Menu");
}

#[test]
fn the_first_update_enters_the_last_request_and_nothing_before_it() {
    solver! { Game { on_start { play } jobs { Notes } } }
    for (requests, expected) in [
        (&[Screen::Menu][..], "+Menu +Day"),
        (&[Screen::Play, Screen::Menu], "+Menu +Day"),
        (&[Screen::Menu, Screen::Level(2)], "+Level(2) +Running +Day"),
    ] {
        let (mut early, mut late) = (World::new(), World::new());
        let mut first = Noted::new(&mut late).unwrap();
        for world in [&mut early, &mut late] {
            requests.iter().for_each(|it| world.set_state(*it));
        }
        assert_eq!(frame!(first, late), expected);
        assert_eq!(frame!(Noted::new(&mut early).unwrap(), early), expected);
    }
    let mut world = World::new();
    world.set_state(Screen::Level(1));
    let mut game = Game::new(&mut world).unwrap();
    assert_eq!(frame!(game, world), "+Play +Running +Day");
}

#[test]
fn a_request_waits_for_the_next_update() {
    solver! {
        Game {
            jobs {
                Notes,
                during(Screen::Menu) { play, show::<Screen> },
                during(Screen::Play) { show::<Mode> },
            }
        }
    }
    let frames = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        [(); 3].map(|()| frame!(game, world))
    });
    let expected = ["+Menu +Day Menu", "-Menu +Play +Running Running", "Running"];
    assert_eq!(frames, expected);
}

#[test]
fn asking_for_the_present_value_enters_it_again() {
    let (mut world, mut game) = started(Screen::Menu);
    world.set_state(Screen::Menu);
    assert_eq!(frame!(game, world), "-Menu +Menu");
}

#[test]
fn unrelated_states_change_in_the_order_asked() {
    let (mut world, mut game) = started(Screen::Menu);
    world.set_state(Sky::Night);
    world.set_state(Screen::Menu);
    assert_eq!(frame!(game, world), "-Day +Night -Menu +Menu");
    world.set_state(Screen::Menu);
    world.set_state(Sky::Day);
    assert_eq!(frame!(game, world), "-Menu +Menu -Night +Day");
}

#[test]
fn a_pattern_may_look_at_fields_and_a_state_may_be_a_struct() {
    #[state]
    #[derive(Clone, Debug, Default, PartialEq)]
    struct Room {
        name: String,
        is_lit: bool,
    }
    type Alias = Screen;
    solver! {
        Game {
            entering(Alias::Level(2..=3)) { show::<Screen> }
            leaving(Room { is_lit: false, .. }) { show::<Sky> }
            jobs { during(Room { is_lit: true, .. }) { show::<Mode> } }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let levels = [1, 2, 3, 4].map(|level| {
        world.set_state(Screen::Level(level));
        frame!(game, world)
    });
    assert_eq!(levels, ["", "Level(2)", "Level(3)", ""]);
    world.set_state(Room {
        name: "hall".into(),
        is_lit: true,
    });
    assert_eq!(frame!(game, world), "Day Running");
    assert_eq!(world.resource::<Room>().unwrap().name, "hall");
}

#[test]
fn the_phases_get_the_input_of_jobs() {
    #[solver_action]
    fn write(screen: Res<Screen>, mut line: InMut<String>) {
        *line += &format!("{:?}", *screen);
    }
    schedule! { Title(&mut String) { leaving(Screen::Menu) { write } } }
    solver! { Game { entering(Screen::Play) { write } jobs(&mut String) { Title, play } } }
    let (mut world, mut line) = (World::new(), String::new());
    let mut game = Game::new(&mut world).unwrap();
    (0..2).for_each(|_| game.update(&mut world, &mut line).unwrap());
    assert_eq!(line, "MenuPlay");
}

#[test]
fn a_request_from_a_change_is_served_after_it_in_the_same_update() {
    #[system]
    fn ask(mut commands: Commands) {
        commands.set_state(Mode::Paused);
        commands.set_state(Sky::Night);
    }
    #[solver_action]
    fn go_on(world: &mut World) {
        world.set_state(Screen::Level(1));
    }
    solver! { Entering { entering(Screen::Play) { ask } jobs { Notes } } }
    solver! { Leaving { leaving(Screen::Menu) { go_on } jobs { Notes } } }
    let mut world = World::new();
    let mut game = Entering::new(&mut world).unwrap();
    frame!(game, world);
    world.set_state(Screen::Play);
    let expected = "-Menu +Play +Running -Running +Paused +Map -Day +Night";
    assert_eq!(frame!(game, world), expected);

    let mut world = World::new();
    let mut game = Leaving::new(&mut world).unwrap();
    frame!(game, world);
    world.set_state(Screen::Play);
    let expected = "-Menu +Play +Running -Running -Play +Level(1) +Running";
    assert_eq!(frame!(game, world), expected);
}

#[test]
fn states_that_keep_asking_for_each_other_fail_once_by_name() {
    #[system]
    fn dusk(mut commands: Commands, mut log: ResMut<Log>) {
        log.note("dusk");
        commands.set_state(Sky::Night);
    }
    solver! {
        Game {
            entering(Screen::Play) { dusk }
            entering(Sky::Night) { play }
            jobs { show::<Screen> }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    frame!(game, world);
    world.set_state(Screen::Play);
    let error = game.update(&mut world).unwrap_err();
    let [failure] = error.failures() else {
        panic!("{error}");
    };
    assert!(failure.to_string().contains("Sky"), "{failure}");
    assert_eq!(Log::take(&mut world), "dusk ".repeat(51) + "Play");
    assert_eq!(frame!(game, world), "Play");
}

#[test]
fn a_failure_in_a_phase_does_not_stop_the_change() {
    #[system]
    fn refuse() -> Result<(), std::fmt::Error> {
        Err(std::fmt::Error)
    }
    solver! { Game { leaving(Screen::Menu) { refuse } jobs { Notes, play } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    frame!(game, world);
    let error = game.update(&mut world).unwrap_err();
    assert_eq!(error.failures()[0].system(), "refuse");
    assert_eq!(Log::take(&mut world), "-Menu +Play +Running");
}

#[test]
fn after_a_panic_in_entering_the_next_update_finishes_with_the_substates() {
    #[system]
    fn crash() {
        panic!("no level");
    }
    solver! { Game { entering(Screen::Play) { crash } jobs { Notes } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    frame!(game, world);
    world.set_state(Screen::Play);
    assert_eq!(panic_of(|| game.update(&mut world)), "no level");
    assert_eq!(frame!(game, world), "-Menu +Play +Running");
    assert_eq!(frame!(game, world), "");
}

#[test]
fn a_phase_that_swaps_the_world_ends_the_update() {
    #[solver_action]
    fn swap(world: &mut World) {
        *world = World::new();
    }
    solver! { Game { leaving(Screen::Menu) { swap } jobs { Notes, play } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    frame!(game, world);
    game.update(&mut world).unwrap_err();
    assert_eq!(world.resource::<Screen>(), None);
}

#[test]
fn a_change_counts_as_a_change_of_the_resource() {
    solver! { Game { jobs { when(resource_changed::<Screen>) { show::<Screen> } } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    assert_eq!([(); 2].map(|()| frame!(game, world)), ["Menu", ""]);
    world.set_state(Screen::Play);
    assert_eq!([(); 2].map(|()| frame!(game, world)), ["Play", ""]);
}

#[test]
fn the_plan_shows_states_and_their_phases() {
    solver! {
        Game {
            entering(Screen::Level(_) | Screen::Menu) { show::<Sky> }
            jobs { during(Mode::Paused) { play } }
        }
    }
    let states = ecs_tests::sorted(Game::PLAN.states().map(|it| it.name().to_string()));
    assert_eq!(states, ["Mode", "Screen", "Sky"]);
    let sections = Game::PLAN.sections();
    let names = Vec::from_iter(sections.iter().map(|it| (it.name(), it.is_transition())));
    let entering = "entering(Screen::Level(_) | Screen::Menu)";
    assert_eq!(names, [("jobs", false), (entering, true)]);
    assert_eq!(sections[0].steps()[0].label(), "during(Mode::Paused)");
    assert!(Game::PLAN.to_dot().contains(entering));
    assert!(!Game::PLAN.to_mermaid().contains("next phase"));
}

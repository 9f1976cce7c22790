//! States and their changes: `docs/states.md`.

mod changes;
mod model;
mod scopes;
mod solvers;
mod substates;

use std::fmt::Debug;

use ecs::prelude::*;
use ecs_tests::Log;

#[state]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
    Level(u8),
}

#[state(within = Screen::Play | Screen::Level(_))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Running,
    Paused,
}

#[state(within = Mode::Paused)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Page {
    #[default]
    Map,
    Bag,
}

#[state]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Sky {
    #[default]
    Day,
    Night,
}

#[solver_action]
fn enter<S: State + Debug>(state: Res<S>, mut log: ResMut<Log>) {
    log.note(format_args!("+{:?}", *state));
}

#[system]
fn leave<S: State + Debug>(state: Res<S>, mut log: ResMut<Log>) {
    log.note(format_args!("-{:?}", *state));
}

#[system]
fn show<S: State + Debug>(state: Res<S>, mut log: ResMut<Log>) {
    log.note(format_args!("{:?}", *state));
}

schedule! {
    /// Notes each change of a state. The order here is neither that of entering nor that of leaving.
    Notes {
        entering(Mode::Running | Mode::Paused) { enter::<Mode> }
        entering(Page::Map | Page::Bag) { enter::<Page> }
        entering(Screen::Menu | Screen::Play | Screen::Level(_)) { enter::<Screen> }
        entering(Sky::Day | Sky::Night) { enter::<Sky> }
        leaving(Mode::Running | Mode::Paused) { leave::<Mode> }
        leaving(Screen::Menu | Screen::Play | Screen::Level(_)) { leave::<Screen> }
        leaving(Page::Map | Page::Bag) { leave::<Page> }
        leaving(Sky::Day | Sky::Night) { leave::<Sky> }
    }
}

solver! { Noted { jobs { Notes } } }

/// Updates a solver, and gives what it has noted.
macro_rules! frame {
    ($solver:expr, $world:expr) => {{
        $solver.update(&mut $world).unwrap();
        ecs_tests::Log::take(&mut $world)
    }};
}
use frame;

/// A world in `screen`, after its first update.
fn started(screen: Screen) -> (World, Noted) {
    let mut world = World::new();
    world.set_state(screen);
    let mut game = Noted::new(&mut world).unwrap();
    frame!(game, world);
    (world, game)
}

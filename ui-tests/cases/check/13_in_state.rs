use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

#[system]
fn think() {}

solver! {
    Game {
        jobs { when(in_state(Screen::Play)) { think } } //~ not a state | `during(
    }
}

fn main() {}

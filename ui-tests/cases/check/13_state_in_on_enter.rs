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
        jobs { on_enter(Screen::Play) { think } } //~ not a state | `during( | `entering(
    }
}

fn main() {}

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
        OnEnter(Screen::Play) { think } //~ `OnEnter` | `entering(..)
    }
}

fn main() {}

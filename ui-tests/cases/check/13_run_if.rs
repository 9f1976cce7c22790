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
        jobs { think.run_if(in_state(Screen::Play)) } //~ `when(condition) | `during(
    }
}

fn main() {}

use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

#[state]
#[derive(Clone, Default, PartialEq)]
enum Sky {
    #[default]
    Day,
}

#[system]
fn think() {}

solver! {
    Game {
        jobs {
            during(Screen::Play | Sky::Day) { think }, //~ mismatched types
        }
    }
}

fn main() {}

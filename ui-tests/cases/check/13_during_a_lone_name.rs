use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

use Screen::Play;

#[system]
fn think() {}

solver! {
    Game {
        jobs {
            during(Play) { think }, //~ a path through its type
        }
    }
}

fn main() {}

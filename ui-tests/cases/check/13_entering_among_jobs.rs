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
        jobs {
            entering(Screen::Play) { think }, //~ `entering` is a phase | side by side
        }
    }
}

fn main() {}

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
        group fork { think } //~ ECS13 | `fork` | Rename
    }
}

fn main() {}

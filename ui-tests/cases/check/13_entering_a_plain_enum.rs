use ecs::prelude::*;

enum Screen {
    Menu,
    Play,
}

#[system]
fn think() {}

solver! {
    Game {
        entering(Screen::Play) { think } //~ ECS13 | `Screen` is not a state | #[state]
    }
}

fn main() {}

use ecs::prelude::*;

#[resource]
enum Screen {
    Menu,
    Play,
}

#[system]
fn think() {}

solver! {
    Game {
        jobs {
            during(Screen::Play) { think }, //~ ECS13 | `Screen` is not a state | #[state]
        }
    }
}

fn main() {}

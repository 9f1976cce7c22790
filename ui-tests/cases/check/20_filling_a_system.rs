use ecs::prelude::*;

#[system]
fn think() {}

#[system]
fn reap() {}

solver! {
    Game {
        jobs {
            reap { extra { think } }, //~ ECS20 | `reap` is a system
        }
    }
}

fn main() {}

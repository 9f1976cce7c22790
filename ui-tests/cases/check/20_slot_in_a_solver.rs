use ecs::prelude::*;

#[system]
fn think() {}

solver! {
    Game {
        jobs {
            think,
            slot(extra), //~ ECS20 | `slot(extra)` | `schedule!`
        }
    }
}

fn main() {}

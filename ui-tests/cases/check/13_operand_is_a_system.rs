use ecs::prelude::*;

#[condition]
fn playing() -> bool {
    true
}

#[system]
fn think() {}

#[system]
fn draw() {}

solver! {
    Game {
        jobs {
            when(playing && !think) { draw }, //~ ECS13 | `think` | condition
        }
    }
}

fn main() {}

use ecs::prelude::*;

#[system]
fn reap() {}

schedule! { Combat { slot(before), reap, slot(after_damage) } }

#[solver_action]
fn draw() {}

solver! {
    Game {
        jobs {
            Combat {
                before { draw }, //~ ECS10 | `draw`
            },
        }
    }
}

fn main() {}

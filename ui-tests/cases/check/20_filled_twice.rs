use ecs::prelude::*;

#[system]
fn think() {}

#[system]
fn reap() {}

schedule! { Combat { slot(before), reap, slot(after_damage) } }

solver! {
    Game {
        jobs {
            Combat {
                before { think },
                before { think.again() }, //~ ECS20 | `before` is filled twice | Merge
            },
        }
    }
}

fn main() {}

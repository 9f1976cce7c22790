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
                after_dammage { think }, //~ ECS20 | `Combat` has no slot `after_dammage` | `before`, `after_damage`
            },
        }
    }
}

fn main() {}

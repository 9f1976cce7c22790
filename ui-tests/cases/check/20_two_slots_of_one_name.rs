use ecs::prelude::*;

#[system]
fn think() {}

schedule! {
    Combat {
        slot(extra), //~ ECS20 | two slots called `extra` | Rename
        think,
        slot(extra),
    }
}

fn main() {}

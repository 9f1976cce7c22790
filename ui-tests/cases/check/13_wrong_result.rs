use ecs::prelude::*;

#[system]
fn count() -> u32 { //~ ECS13 | `u32`
    1
}

fn main() {}

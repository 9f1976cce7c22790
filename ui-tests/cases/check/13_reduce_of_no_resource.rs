use ecs::prelude::*;

#[system]
fn count(_: Entity, mut total: Reduce<u32>) { //~ ECS13 | `u32` is not a resource
    *total += 1;
}

fn main() {}

use ecs::prelude::*;

#[system]
fn count(_counter: In<std::cell::Cell<u32>>) {} //~ ECS08 | `count` | `Sync`

fn main() {}

use ecs::prelude::*;

#[system]
fn count(_frames: ResMut<u32>) {} //~ ECS13 | wrap | `#[resource] struct Wrapper(u32);`

fn main() {}

use ecs::prelude::*;

#[relation]
struct Spring(std::cell::Cell<f32>); //~ ECS13 | thread-safe | `Cell<f32>`

fn main() {}

use ecs::prelude::*;

#[system]
fn listen(_lines: EventReader<String>) {} //~ ECS13 | wrap | `#[event] struct Wrapper(String);`

fn main() {}

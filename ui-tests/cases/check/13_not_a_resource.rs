use ecs::prelude::*;

#[component]
struct Position(f32);

#[system]
fn count(_position: Res<Position>) {} //~ ECS13 | `Position` is not a resource

fn main() {}

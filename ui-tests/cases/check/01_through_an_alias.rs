use ecs::prelude::*;

#[component]
struct Position(f32);

type Place = Position;

#[system]
fn swap(_a: &mut Position, _b: &Place) {} //~ ECS01 | `Position`

fn main() {}

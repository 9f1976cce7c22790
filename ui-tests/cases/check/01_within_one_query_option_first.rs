use ecs::prelude::*;

#[component]
struct Position(f32);

#[system]
fn twice(_query: Query<(Option<&Position>, &mut Position)>) {} //~ ECS01 | Two terms | `Position`

fn main() {}

use ecs::prelude::*;

#[contract]
trait Body {}

#[system]
fn weigh(_bodies: Query<&dyn Body>) {} //~ ECS13 | `Each<&dyn Body>`

fn main() {}

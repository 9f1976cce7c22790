use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system(without(Velocity))]
fn fall(_velocity: &mut Velocity) {} //~ ECS12 | `fall` | `Velocity`

fn main() {}

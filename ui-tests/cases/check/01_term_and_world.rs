use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn align(_own: &mut Velocity, _world: &World) {} //~ ECS01 | `align` | in place of the world

fn main() {}

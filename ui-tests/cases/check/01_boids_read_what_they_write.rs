use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn align(_own: &mut Velocity, _flock: Query<&Velocity>) {} //~ ECS01 | `align` | copy `Velocity` into another component

solver! { Game { jobs { align } } }

fn main() {}

use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn advance(_position: &mut Position, _velocity: &Velocity) {}

schedule! { Physics { fall, advance } }

solver! { Game { jobs { fall, Physics } } } //~ ECS09 | `fall` (in `Physics`) | `fall.again()`

fn main() {}

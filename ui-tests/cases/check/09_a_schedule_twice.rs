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

solver! { Game { jobs { Physics, Physics } } } //~ ECS09 | `Physics.again()`

fn main() {}

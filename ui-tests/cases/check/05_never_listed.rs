use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system(after(fall))]
fn advance(_position: &mut Position, _velocity: &Velocity) {}

solver! { Game { jobs { advance } } } //~ ECS05 | `advance` | `fall` | `after(?fall)`

fn main() {}

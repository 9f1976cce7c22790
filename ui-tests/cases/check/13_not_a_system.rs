use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

solver! { Game { jobs { fall, Position } } } //~ ECS13 | `Position` is not a system

fn main() {}

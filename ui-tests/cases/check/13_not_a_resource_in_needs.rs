use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

solver! { Game { needs(Position) jobs { fall } } } //~ ECS13 | `Position`

fn main() {}

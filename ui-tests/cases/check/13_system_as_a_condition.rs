use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn idle() {}

solver! { Game { jobs { when(idle) { fall } } } } //~ ECS13 | `idle` | `bool`

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn drag(_velocity: &mut Velocity) {}

solver! { Game { jobs { fall drag } } } //~ ECS13 | `,`

fn main() {}

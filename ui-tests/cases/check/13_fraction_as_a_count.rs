use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

solver! { Game { jobs { repeat(2.5) { fall } } } } //~ ECS13 | count

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[component]
struct Frozen;

#[system(withot(Frozen))] //~ ECS13 | `without`
fn fall(_velocity: &mut Velocity) {}

solver! { Game { jobs { fall } } }

fn main() {}

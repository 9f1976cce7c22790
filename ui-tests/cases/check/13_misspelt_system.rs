use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

solver! { Game { jobs { fall, fal } } } //~ `fal`

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

const RATE: u32 = 0;

solver! { Game { jobs { fixed(RATE) { fall } } } } //~ ECS13 | `fixed`

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[solver_action]
fn report() {}

solver! { Game { jobs { fall, report } } } //~ ECS10 | `report` | `jobs`

fn main() {}

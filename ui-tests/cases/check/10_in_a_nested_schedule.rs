use ecs::prelude::*;

#[solver_action]
fn report() {}

schedule! { Debugging { report } }

solver! { Game { jobs { Debugging } } } //~ ECS10 | `report` (in `Debugging`)

fn main() {}

use ecs::prelude::*;

#[system]
fn idle() {}

#[solver_action]
fn report() {}

solver! { Game { on_jobs_complete { parallel { idle, { report } } } } } //~ ECS10 | `report` | `parallel`

fn main() {}

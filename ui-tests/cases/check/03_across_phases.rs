use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[solver_action]
fn report() {}

solver! {
    Game {
        on_scheduling { report.after(fall) }
        jobs { fall } //~ ECS03 | `report` | `fall` | phase
    }
}

fn main() {}

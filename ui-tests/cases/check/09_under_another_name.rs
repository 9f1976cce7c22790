use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[condition]
fn playing() -> bool {
    true
}

use fall as gravity;

schedule! { Physics { fall, when(playing) { gravity } } } //~ ECS09 | `fall`

fn main() {}

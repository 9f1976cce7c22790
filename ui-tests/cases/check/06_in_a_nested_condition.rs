use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[configuration]
struct Gravity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[condition]
fn weightless(gravity: Res<Gravity>) -> bool {
    gravity.0 == 0.0
}

schedule! { Physics { when(!weightless) { fall } } }

solver! { Game { jobs { Physics } } } //~ ECS06 | `weightless` (in `Physics`) | `Gravity`

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[condition]
fn playing() -> bool {
    true
}

solver! { Game { jobs { playing, fall } } } //~ ECS13 | `when(playing)

fn main() {}

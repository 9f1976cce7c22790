use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[condition]
fn playing() -> bool {
    true
}

solver! { Game { jobs { repeat(playing) { fall } } } } //~ ECS13 | `playing` | `u32`

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

fn steps() -> u32 {
    4
}

solver! { Game { jobs { substeps(steps) { fall } } } } //~ ECS13 | count

fn main() {}

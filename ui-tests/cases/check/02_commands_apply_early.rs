use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn emit(_commands: Commands) {}

#[system]
fn idle() {}

schedule! {
    Wave {
        parallel {
            { emit, fall },
            idle, //~ ECS02 | `emit` and `idle` | commands
        }
    }
}

fn main() {}

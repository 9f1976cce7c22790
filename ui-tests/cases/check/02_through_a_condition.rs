use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn idle() {}

#[condition]
fn at_rest(bodies: Query<&Velocity>) -> bool {
    bodies.is_empty()
}

schedule! {
    Physics {
        parallel {
            fall,
            when(at_rest) { idle }, //~ ECS02 | `fall` and `at_rest` | `Velocity`
        }
    }
}

fn main() {}

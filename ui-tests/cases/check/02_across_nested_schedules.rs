use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn advance(_position: &mut Position, _velocity: &Velocity) {}

#[system]
fn idle() {}

schedule! { Forces { fall } }
schedule! { Motion { idle, advance } }

solver! {
    Game {
        jobs {
            parallel {
                Forces,
                Motion, //~ ECS02 | `fall` (in `Forces`) | `advance` (in `Motion`) | `Motion.after(Forces)`
            }
        }
    }
}

fn main() {}

use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn advance(_position: &mut Position, _velocity: &Velocity) {}

#[system(before(fall))]
fn steer() {}

schedule! { Physics { fall, advance } }

solver! {
    Game {
        jobs {
            Physics,
            steer, //~ ECS03 | `steer` must run before `fall` (in `Physics`)
        }
    }
}

fn main() {}

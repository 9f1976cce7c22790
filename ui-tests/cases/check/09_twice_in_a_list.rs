use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn advance(_position: &mut Position, _velocity: &Velocity) {}

solver! {
    Game {
        jobs {
            fall,
            advance,
            fall, //~ ECS09 | `fall.again()`
        }
    }
}

fn main() {}

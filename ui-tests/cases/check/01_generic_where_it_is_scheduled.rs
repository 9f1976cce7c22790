use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn copy<A: Component, B: Component>(_from: &A, _to: &mut B) {}

solver! {
    Game {
        jobs {
            copy::<Position, Velocity>,
            copy::<Position, Position>, //~ ECS01 | `copy<Position, Position>`
        }
    }
}

fn main() {}

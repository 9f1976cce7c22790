use ecs::prelude::*;

#[component]
struct Position(f32);

#[system]
fn copy<A: Component, B: Component>(_from: &A, _to: &mut B) {}

fn main() {
    World::new().run_system::<copy<Position, Position>>(()).unwrap(); //~ ECS01 | `copy<Position, Position>`
}

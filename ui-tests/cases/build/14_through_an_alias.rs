use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Frozen;

type Place = Position;

fn main() {
    let place: Place = Position(1.0);
    World::new().spawn((Position(0.0), (Frozen, place))); //~ ECS14 | `Position`
}

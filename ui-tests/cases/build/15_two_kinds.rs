use ecs::prelude::*;

#[entity_kind]
struct Cloth;

#[entity_kind]
struct Rope;

fn main() {
    World::new().spawn((Cloth, Rope)); //~ ECS15 | `Cloth` | `Rope`
}

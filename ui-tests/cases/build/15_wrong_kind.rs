use ecs::prelude::*;

#[entity_kind]
struct Cloth;

#[entity_kind]
struct Rope;

#[component(on(Cloth))]
struct Weave;

fn main() {
    World::new().spawn((Rope, Weave)); //~ ECS15 | `Weave` | `Rope`
}

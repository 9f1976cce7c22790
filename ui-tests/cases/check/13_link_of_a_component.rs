use ecs::prelude::*;

#[component]
struct HeldBy;

fn main() {
    let mut world = World::new();
    let (sword, hero) = (world.spawn(()), world.spawn(()));
    world.link(sword, hero, HeldBy).unwrap(); //~ ECS13 | `HeldBy` is not a relation | `#[relation]`
}

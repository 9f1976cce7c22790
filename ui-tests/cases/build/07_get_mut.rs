use ecs::prelude::*;

#[component(read_only)]
struct Id(u32);

fn main() {
    let mut world = World::new();
    let entity = world.spawn(Id(1));
    world.get_mut::<Id>(entity); //~ ECS07 | `Id`
}

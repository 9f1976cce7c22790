use ecs::prelude::*;

#[component]
struct Health(u32);

fn main() {
    let world = World::new();
    world.query::<&mut Health>().count(); //~ ECS13 | `&mut Health` writes | `query_mut`
}

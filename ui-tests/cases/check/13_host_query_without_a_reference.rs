use ecs::prelude::*;

#[component]
struct Health(u32);

fn main() {
    let world = World::new();
    println!("{} alive", world.query::<Health>().count()); //~ ECS13 | `Health` is not a query term | `&Health` | `&mut Health`
}

use ecs::prelude::*;

#[component]
struct Health(u32);
#[component]
struct Player;

fn main() {
    let mut world = World::new();
    let mut heroes = world.query_mut::<(&mut Player, Health)>(); //~ ECS13 | `Health` is not a query term | `&Health` | `&mut Health`
    for (_, health) in &mut heroes {
        health.0 += 1;
    }
}

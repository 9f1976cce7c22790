use ecs::prelude::*;

#[component]
struct Health(u32);

fn main() {
    World::new().spawn((Health(3), String::from("troll"))); //~ ECS13 | String | wrap
}

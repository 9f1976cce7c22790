use ecs::prelude::*;

#[component]
struct Health(u32);

#[derive(Bundle)]
struct Creature {
    health: Health,
    name: String, //~ ECS13 | `String` | wrap
}

fn main() {
    World::new().spawn(Creature { health: Health(3), name: "troll".into() });
}

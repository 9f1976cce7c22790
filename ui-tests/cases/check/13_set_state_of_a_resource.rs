use ecs::prelude::*;

#[resource]
struct Level(u8);

fn main() {
    World::new().set_state(Level(1)); //~ ECS13 | `Level` is not a state
}

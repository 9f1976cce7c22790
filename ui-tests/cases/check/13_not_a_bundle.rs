use ecs::prelude::*;

#[component]
struct Position(f32);

fn main() {
    World::new().spawn((Position(0.0), 5_u32)); //~ ECS13 | u32
}

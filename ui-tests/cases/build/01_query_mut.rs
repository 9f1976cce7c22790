use ecs::prelude::*;

#[component]
struct Position(f32);

fn main() {
    World::new().query_mut::<(&mut Position, &Position)>(); //~ ECS01 | `Position`
}

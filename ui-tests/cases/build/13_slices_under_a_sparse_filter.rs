use ecs::prelude::*;

#[component]
struct Position(f32);

#[component(sparse)]
struct Frozen;

fn main() {
    let mut world = World::new();
    let mut moving = world.query_filtered_mut::<&mut Position, Without<Frozen>>();
    moving.slices_mut().count(); //~ ECS13 | sparse
}

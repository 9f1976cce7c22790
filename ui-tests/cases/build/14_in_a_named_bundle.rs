use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[derive(Bundle)]
struct Particle {
    position: Position,
    velocity: Velocity,
}

fn main() {
    let mut world = World::new();
    let entity = world.spawn(());
    let particle = Particle { position: Position(0.0), velocity: Velocity(0.0) };
    world.insert(entity, (particle, Velocity(1.0))).unwrap(); //~ ECS14 | `Velocity`
}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[component(requires(Velocity))] //~ `Velocity: Default`
struct Rocket;

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[configuration]
struct Gravity(f32);

#[system]
fn fall(_velocity: &mut Velocity, _gravity: &Gravity) {} //~ ECS13 | Gravity

fn main() {}

use ecs::prelude::*;

#[configuration]
struct Gravity(f32);

#[system]
fn flip(_gravity: ResMut<Gravity>) {} //~ ECS07 | `flip` | `Gravity`

fn main() {}

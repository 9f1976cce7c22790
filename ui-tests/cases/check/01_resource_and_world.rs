use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Score(u32);

#[system]
fn tally(_score: ResMut<Score>, _world: &World) {} //~ ECS01 | `Score` | whole world

fn main() {}

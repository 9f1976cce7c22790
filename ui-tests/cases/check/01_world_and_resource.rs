use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Score(u32);

#[system]
fn tally(_world: &World, _score: ResMut<Score>) {} //~ ECS01 | `Score` | whole world

fn main() {}

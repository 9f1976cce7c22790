use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

#[system]
fn raise(_: Entity, mut level: Reduce<Level>) { //~ ECS13 | cannot merge | impl Merge for Level
    level.0 += 1;
}

fn main() {}

use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

#[derive(SystemParam)]
struct Senses {
    level: Res<Level>, //~+ missing lifetime
}

#[system]
fn look(_senses: Senses) {}

fn main() {}

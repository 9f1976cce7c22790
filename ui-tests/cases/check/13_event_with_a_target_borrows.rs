use ecs::prelude::*;

#[event]
struct Told<'a> { //~ ECS13 | cannot have a lifetime
    #[target]
    to: Entity,
    text: &'a str,
}

fn main() {}

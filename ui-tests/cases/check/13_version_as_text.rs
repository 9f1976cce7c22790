use ecs::prelude::*;

#[component(version = "2.0")] //~ ECS13 | write `version = 2`
struct Health(u32);

fn main() {}

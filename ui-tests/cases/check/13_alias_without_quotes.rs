use ecs::prelude::*;

#[component(alias(Life))] //~ ECS13 | an alias is a string
struct Health(u32);

fn main() {}

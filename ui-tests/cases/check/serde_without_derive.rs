use ecs::prelude::*;

#[component(serde)]
struct Health(u32); //~ ECS13 | lacks `Serialize` or `Deserialize`

fn main() {}

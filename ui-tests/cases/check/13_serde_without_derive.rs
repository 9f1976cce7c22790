use ecs::prelude::*;

#[component(serde)] //~ ECS13 | lacks `Serialize` or `Deserialize`
struct Health(u32);

fn main() {}

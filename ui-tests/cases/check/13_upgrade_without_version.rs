use ecs::prelude::*;

struct OldHealth(u8);

#[component(upgrades(1 = OldHealth))] //~ ECS13 | raise its `version`
struct Health(u32);

fn main() {}

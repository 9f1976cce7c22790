use ecs::prelude::*;

struct OldHealth(u8);

#[component(version = 2, upgrades(OldHealth))] //~ ECS13 | upgrades(1 = OldType)
struct Health(u32);

fn main() {}

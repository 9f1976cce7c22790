use ecs::prelude::*;

#[component]
struct Shield;

#[system]
fn repair(broken: Removed<Shield>, world: &mut World) {} //~ ECS01 | `broken` | `world`

fn main() {}

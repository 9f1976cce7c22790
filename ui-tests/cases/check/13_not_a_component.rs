use ecs::prelude::*;

struct Health(u32);

#[system]
fn heal(_health: &mut Health) {} //~ ECS13 | `Health` is not a component

solver! { Game { jobs { heal } } }

fn main() {}

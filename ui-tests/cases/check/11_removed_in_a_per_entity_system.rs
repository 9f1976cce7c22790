use ecs::prelude::*;

#[component]
struct Shield;
#[component]
struct Health(u32);

#[system]
fn expose(health: &mut Health, broken: Removed<Shield>) {} //~ ECS11 | would drain the reader `broken`

fn main() {}

use ecs::prelude::*;

#[component]
struct Health(u32);

#[system]
fn redraw() {}

solver! { Game { jobs { when(resource_changed::<Health>) { redraw } } } } //~ ECS13 | `Health` is not a resource

fn main() {}

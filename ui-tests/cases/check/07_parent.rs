use ecs::prelude::*;

#[solver_action]
fn adopt(_parent: &mut Parent) {} //~ ECS07 | `Parent`

fn main() {}

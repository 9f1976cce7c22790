use ecs::prelude::*;

#[relation(symmetric, one_source)] //~ ECS13 | `one_source` needs links with a direction | write `one_target`
struct Married;

#[system]
fn count(_: Links<&Married>) {}

fn main() {}

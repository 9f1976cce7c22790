use ecs::prelude::*;

#[relation(one_targets)] //~ ECS13 | has no option `one_targets` | Did you mean `one_target`?
struct HeldBy;

#[system]
fn count(_: Links<&HeldBy>) {}

fn main() {}

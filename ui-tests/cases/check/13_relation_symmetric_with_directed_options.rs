use ecs::prelude::*;

#[relation(acyclic, symmetric, despawn_with_target)] //~ ECS13 | `acyclic` needs links with a direction | drop one
struct Joined;

fn main() {}

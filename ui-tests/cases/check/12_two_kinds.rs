use ecs::prelude::*;

#[entity_kind]
struct Cloth;

#[entity_kind]
struct Rope;

#[system]
fn tangle(_both: Query<&Cloth, With<Rope>>) {} //~ ECS12 | `Cloth` | `Rope`

fn main() {}

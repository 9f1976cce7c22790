use ecs::prelude::*;

#[entity_kind]
struct Cloth;

#[entity_kind]
struct Rope;

#[component(on(Cloth))]
struct Weave;

#[system(with(Rope))]
fn fray(_weave: &mut Weave) {} //~ ECS12 | `Weave` | `Rope`

fn main() {}

use ecs::prelude::*;

#[component]
struct HeldBy;

#[system]
fn count(hero: Entity, held: Links<&HeldBy>) { //~ ECS13 | `&HeldBy` is none | `#[relation]`
    println!("{}", held.sources(hero).count());
}

fn main() {}

use ecs::prelude::*;

#[relation]
struct HeldBy;

#[system]
fn count(hero: Entity, held: Links<HeldBy>) { //~ ECS13 | `HeldBy` is none | `Links<&T>`
    println!("{}", held.sources(hero).count());
}

fn main() {}

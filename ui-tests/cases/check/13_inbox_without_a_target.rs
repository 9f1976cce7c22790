use ecs::prelude::*;

#[event]
struct Hit(Entity);

#[system]
fn flinch(hits: Inbox<Hit>) { //~ ECS13 | `Hit` is not an event with a target | `#[target]`
    hits.iter().for_each(|hit| println!("{:?}", hit.0));
}

fn main() {}

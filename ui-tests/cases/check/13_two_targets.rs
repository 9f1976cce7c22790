use ecs::prelude::*;

#[event]
struct Hit {
    #[target]
    to: Entity,
    #[target] //~ ECS13 | one address
    from: Entity,
}

#[system]
fn flinch(_hits: Inbox<Hit>) {}

fn main() {}

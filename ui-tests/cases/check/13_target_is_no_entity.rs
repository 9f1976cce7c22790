use ecs::prelude::*;

#[event]
struct Hit {
    #[target]
    to: Option<Entity>, //~ ECS13 | is an `Entity`
}

#[system]
fn flinch(_hits: Inbox<Hit>) {}

fn main() {}

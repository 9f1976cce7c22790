use ecs::prelude::*;

#[system]
fn count(
    _entity: Entity,
    _limit: u32, //~ ECS13 | `u32`
) {
}

solver! { Game { jobs { count } } }

fn main() {}

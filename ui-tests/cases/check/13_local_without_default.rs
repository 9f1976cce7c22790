use ecs::prelude::*;

#[system]
fn follow(mut last: Local<Entity>, me: Entity) { //~ ECS13 | `Local<Option<
    *last = me;
}

solver! { Game { jobs { follow } } }

fn main() {}

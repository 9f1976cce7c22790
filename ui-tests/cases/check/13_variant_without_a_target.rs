use ecs::prelude::*;

#[event]
enum Order {
    Halt(#[target] Entity),
    Retreat(Entity), //~ ECS13 | `Retreat` has no address
}

#[system]
fn obey(_orders: Inbox<Order>) {}

fn main() {}

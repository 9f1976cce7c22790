use ecs::prelude::*;

#[event]
struct Hit(#[target] Entity);

#[system]
fn fight(_hits: Inbox<Hit>, _left: EventWriter<Hit>, _right: EventWriter<Hit>) {} //~ ECS01 | `_left` and `_right`

fn main() {}

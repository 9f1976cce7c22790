use ecs::prelude::*;

#[system]
fn idle() {}

#[system(order = 1)]
fn late() {}

schedule! { Steps { parallel { late, idle.after(late) } } } //~ ECS04 | `late` | `idle` | `order`

fn main() {}

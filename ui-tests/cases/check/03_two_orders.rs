use ecs::prelude::*;

#[system]
fn idle() {}

#[system(order = 2)]
fn late() {}

#[system(order = -1)]
fn early() {}

schedule! { Steps { late, idle, early } } //~ ECS03 | `late` has `order = 2` | `early` has `order = -1`

fn main() {}

use ecs::prelude::*;

#[event(max_backlog = "many")] //~ expected `usize`
struct Hit;

fn main() {}

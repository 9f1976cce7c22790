use ecs::prelude::*;

#[system(after(ouroboros))]
fn ouroboros() {}

solver! { Game { jobs { ouroboros } } } //~ ECS04 | `ouroboros` must run after itself

fn main() {}

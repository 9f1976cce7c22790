use ecs::prelude::*;

#[resource]
struct Level(u32);

#[system]
fn unload(gone: Removed<Level>) {} //~ ECS13 | `Level` is not a component

fn main() {}

use ecs::prelude::*;

#[component(spars)] //~ ECS13 | `sparse`
struct Burning;

#[system]
fn burn(_burning: &Burning) {}

fn main() {}

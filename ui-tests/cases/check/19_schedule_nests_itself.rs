use ecs::prelude::*;

#[system]
fn advance() {}

schedule! { Physics { advance, repeat(2) { Physics } } } //~ ECS19 | `Physics` nests itself

fn main() {}

use ecs::prelude::*;

trait Burns {}

#[component(implements(Burns))] //~ ECS13 | Burns | `#[contract]`
struct Wick;

impl Burns for Wick {}

fn main() {}

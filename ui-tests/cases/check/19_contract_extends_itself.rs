use ecs::prelude::*;

#[contract(extends(Solid))] //~ ECS19 | `Solid` extends itself
trait Solid {}

fn main() {}

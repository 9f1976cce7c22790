use ecs::prelude::*;

trait Body {}

#[contract(extends(Body))] //~ ECS13 | `dyn Body` | `#[contract]`
trait Solid {}

fn main() {}

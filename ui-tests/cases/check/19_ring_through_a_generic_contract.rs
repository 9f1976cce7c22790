use ecs::prelude::*;

#[contract(extends(Holds<u8>))]
trait Solid {}

#[contract(extends(Solid))] //~ ECS19 | `Holds` extends `Solid`, which extends `Holds`
trait Holds<T> {}

fn main() {}

use ecs::prelude::*;

#[contract]
trait Shape {}

#[relation]
struct Spring;

#[system]
fn pull(_: Pairs<&Spring, &dyn Shape, ()>) {} //~ ECS13 | the relation `Spring` | `Each<&dyn Shape>`

fn main() {}

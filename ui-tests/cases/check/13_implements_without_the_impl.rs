use ecs::prelude::*;

#[contract]
trait Body {}

#[component(implements(Body))] //~ `Crate` | Body
struct Crate;

fn main() {}

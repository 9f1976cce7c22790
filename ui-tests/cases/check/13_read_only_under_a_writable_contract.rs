use ecs::prelude::*;

#[contract]
trait Body {}

#[component(read_only, implements(Body))] //~ ECS13 | `Statue` | `dyn Body`
struct Statue;
impl Body for Statue {}

fn main() {}

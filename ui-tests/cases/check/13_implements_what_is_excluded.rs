use ecs::prelude::*;

#[contract]
trait Body {}

#[contract(excludes(Body))]
trait Ghost {}

#[component(implements(Body, Ghost))] //~ ECS13 | `Wraith` | `dyn Body` | `dyn Ghost`
struct Wraith;
impl Body for Wraith {}
impl Ghost for Wraith {}

fn main() {}

use ecs::prelude::*;

#[relation]
struct Spring(f32);

#[system]
fn tune(all: Pairs<&Spring, (), ()>, by_node: Links<&mut Spring>) {} //~ ECS01 | `all` and `by_node` | `Spring` | `ParamSet`

fn main() {}

use ecs::prelude::*;

#[contract]
trait Collider {}

#[component(implements(Collider))]
struct Ground;
impl Collider for Ground {}

#[system]
fn push(_ground: Query<&mut Ground>, _all: Query<Each<&dyn Collider>>) {} //~ ECS01 | `Ground` | `dyn Collider`

fn main() {}

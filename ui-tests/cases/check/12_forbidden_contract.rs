use ecs::prelude::*;

#[contract]
trait Collider {}

#[component(implements(Collider))]
struct Ground;
impl Collider for Ground {}

#[system]
fn odd(_grounds: Query<&Ground, Without<dyn Collider>>) {} //~ ECS12 | `Ground` | `dyn Collider`

fn main() {}

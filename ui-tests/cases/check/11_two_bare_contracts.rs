use ecs::prelude::*;

#[contract]
trait Body {}

#[contract]
trait Collider {}

#[system]
fn collide(_body: &dyn Body, _collider: &dyn Collider) {} //~ ECS11 | `dyn Body` | `dyn Collider`

fn main() {}

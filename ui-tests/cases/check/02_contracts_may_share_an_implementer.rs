use ecs::prelude::*;

#[contract]
trait Body {}

#[contract]
trait Collider {}

#[system]
fn shake(_body: &mut dyn Body) {}

#[system]
fn probe(_collider: &dyn Collider) {}

schedule! { Physics { parallel { shake, probe } } } //~ ECS02 | `dyn Body` | `dyn Collider` | excludes

fn main() {}

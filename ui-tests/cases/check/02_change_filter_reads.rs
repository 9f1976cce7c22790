use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system(changed(Velocity))]
fn wake(_entity: Entity) {}

schedule! { Physics { parallel { fall, wake } } } //~ ECS02 | `wake` | `Velocity`

fn main() {}

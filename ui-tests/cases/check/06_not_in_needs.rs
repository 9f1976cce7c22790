use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[configuration]
struct Gravity(f32);

#[system]
fn fall(_velocity: &mut Velocity, _gravity: Res<Gravity>, _time: Res<Time>) {}

solver! { Game { jobs { fall } } } //~ ECS06 | `fall` | `needs(Gravity)`

fn main() {}

use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn drag(_velocity: &mut Velocity) {}

#[system]
fn idle() {}

schedule! { Forces { fall, drag } }

schedule! { Physics { parallel { Forces, idle.after(fall).before(drag) } } } //~ ECS04 | `fall` | `idle` | `drag`

fn main() {}

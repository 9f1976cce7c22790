use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn drag(_velocity: &mut Velocity) {}

#[system]
fn idle() {}

schedule! { Physics { fall, drag.afer(fall) } } //~ ECS13 | `after(x)`

solver! { Game { jobs { Physics, idle.after(drag) } } }

fn main() {}

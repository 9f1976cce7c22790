use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn drag(_velocity: &mut Velocity) {}

#[system]
fn advance(_position: &mut Position, _velocity: &Velocity) {}

schedule! { Forces { parallel { fall, drag } } } //~ ECS02 | `Velocity`
schedule! { Physics { Forces, advance } }

solver! { Game { jobs { Physics } } }
solver! { Editor { jobs { Forces } } }

fn main() {}

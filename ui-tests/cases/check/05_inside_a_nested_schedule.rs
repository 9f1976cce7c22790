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

schedule! { Motion { advance.before(drag) } }

solver! { Game { jobs { fall, Motion } } } //~ ECS05 | `advance` (in `Motion`) | `drag`

fn main() {}

use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[tuple(Position, Velocity, when = |position| position.0 > 0.0)] //~ argument
#[derive(Default)]
struct Moving;

fn main() {}

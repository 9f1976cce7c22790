use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[tuple(Position, Velocity)]
#[derive(Default)]
struct Contact;

#[system]
fn solve(
    _pairs: Pairs<&Contact, &mut Position, &Velocity>,
    _all: Query<&Position>, //~ ECS01 | `Position`
) {
}

fn main() {}

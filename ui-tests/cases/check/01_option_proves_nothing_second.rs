use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Frozen;

#[system]
fn sort(
    _moving: Query<&mut Position, Without<Frozen>>,
    _all: Query<(&mut Position, Option<&Frozen>)>, //~ ECS01 | `Position`
) {
}

fn main() {}

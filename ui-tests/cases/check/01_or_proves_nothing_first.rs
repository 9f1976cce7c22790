use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Frozen;

#[component]
struct Player;

#[system]
fn sort(
    _special: Query<&mut Position, Or<(With<Frozen>, With<Player>)>>,
    _moving: Query<&mut Position, Without<Frozen>>, //~ ECS01 | both write `Position`
) {
}

fn main() {}

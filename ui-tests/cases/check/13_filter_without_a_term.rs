use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Player;

#[system(with(Player))]
fn count(_all: Query<&Position>) {} //~ ECS13 | `count` | filter

fn main() {}

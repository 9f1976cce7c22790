use ecs::prelude::*;

#[index]
fn by_tile() -> i32 { //~ [ECS13] | takes no component
    0
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

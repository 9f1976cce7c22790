use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(tile: &Tile) -> &i32 { //~ [ECS13] | return an owned value
    &tile.0
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

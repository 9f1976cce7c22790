use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index(without(Tile))]
fn by_tile(tile: &Tile) -> i32 { //~ [ECS12] | `by_tile` can never match
    tile.0
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

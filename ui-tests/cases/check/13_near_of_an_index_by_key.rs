use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(tile: &Tile) -> i32 {
    tile.0
}

#[system]
fn find(tiles: Near<by_tile>) { //~ [ECS13] | is not a spatial index | `Lookup`
    for _ in tiles.within([0.0, 0.0], 1.0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

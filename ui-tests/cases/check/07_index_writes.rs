use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(tile: &mut Tile) -> i32 { //~ [ECS07] | an index only reads | Take `&Tile`
    tile.0
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

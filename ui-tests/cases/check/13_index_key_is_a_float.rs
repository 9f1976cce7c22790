use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(tile: &Tile) -> f32 { //~ [ECS13] | cannot be the key | spatial_index
    tile.0 as f32
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0.0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

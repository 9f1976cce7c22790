use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(_tile: &Tile) {} //~ [ECS13] | must return the key

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

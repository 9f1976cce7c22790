use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index(changed(Tile))] //~ [ECS13] | has no option `changed` | `with`
fn by_tile(tile: &Tile) -> i32 {
    tile.0
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

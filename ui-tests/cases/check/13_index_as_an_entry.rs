use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(tile: &Tile) -> i32 {
    tile.0
}

solver! { Game { jobs { by_tile } } } //~ [ECS13] | is not a system | an index needs no entry

fn main() {}

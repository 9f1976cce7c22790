use ecs::prelude::*;

#[component]
struct Tile(i32);

#[system]
fn find(tiles: Lookup<Tile>) { //~ [ECS13] | is not an index by key | `#[index]`
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

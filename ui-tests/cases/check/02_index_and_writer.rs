use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(tile: &Tile) -> i32 {
    tile.0
}

#[system]
fn find(_tiles: Lookup<by_tile>) {}

#[system]
fn walk(tile: &mut Tile) {
    tile.0 += 1;
}

solver! { Game { jobs { parallel { walk, find } } } } //~ [ECS02] | `walk` and `find` | `Tile` | through an index | `find.after(walk)`

fn main() {}

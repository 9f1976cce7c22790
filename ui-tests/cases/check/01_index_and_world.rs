use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_tile(tile: &Tile) -> i32 {
    tile.0
}

#[system]
fn find(_tiles: Lookup<by_tile>, _world: &mut World) {} //~ [ECS01] | `_tiles` and `_world` | `ParamSet`

fn main() {}

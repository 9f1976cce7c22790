use ecs::prelude::*;

#[component]
struct Tile(i32);

#[spatial_index]
fn places(tile: &Tile) -> [f32; 2] { //~ [ECS13] | Return `(point, value)`
    [tile.0 as f32; 2]
}

#[system]
fn find(tiles: Near<places>) {
    for other in tiles.within([0.0, 0.0], 1.0) {
        println!("{}", other.entity);
    }
}

solver! { Game { jobs { find } } }

fn main() {}

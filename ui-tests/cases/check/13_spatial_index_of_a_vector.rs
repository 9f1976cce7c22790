use ecs::prelude::*;

#[component]
struct Tile(i32);

struct Vec2(f32, f32);

#[spatial_index]
fn places(tile: &Tile) -> (Vec2, ()) { //~ [ECS13] | cannot return | into an array
    (Vec2(tile.0 as f32, 0.0), ())
}

#[system]
fn find(tiles: Near<places>) {
    for other in tiles.within([0.0, 0.0], 1.0) {
        println!("{}", other.entity);
    }
}

solver! { Game { jobs { find } } }

fn main() {}

use ecs::prelude::*;

struct Plain(i32);

#[index]
fn by_tile(plain: &Plain) -> i32 { //~ [ECS13] | `Plain` is not a component
    plain.0
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

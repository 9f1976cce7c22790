use ecs::prelude::*;

#[contract]
trait Shape {}

#[index]
fn by_tile(_shape: &dyn Shape) -> i32 { //~ [ECS13] | Write `Each<&dyn Shape>`
    0
}

#[system]
fn find(tiles: Lookup<by_tile>) {
    for _ in tiles.get(&0) {}
}

solver! { Game { jobs { find } } }

fn main() {}

use ecs::prelude::*;

#[component]
struct Tile(i32);

#[index]
fn by_any<T: Component>(_value: &mut T) -> i32 {
    0
}

#[system]
fn find(_tiles: Lookup<by_any<Tile>>) {} //~ [ECS07] | by_any<Tile> | an index only reads

solver! { Game { jobs { find } } }

fn main() {}

use ecs::prelude::*;

struct Wood;

#[component]
struct Stock<T>(Vec<T>);

#[system]
fn empty(_stock: &mut Stock<Wood>) {} //~ ECS13 | `Wood` | `#[derive(Keyed)]`

fn main() {}

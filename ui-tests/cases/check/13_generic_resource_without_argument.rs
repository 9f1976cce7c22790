use ecs::prelude::*;

#[resource]
struct Stock<T>(Vec<T>);

solver! { Game { needs(Stock) } } //~ E0107 | `Stock` | add missing generic argument

fn main() {}

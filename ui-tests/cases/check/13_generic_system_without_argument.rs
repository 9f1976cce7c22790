use ecs::prelude::*;

#[system]
fn expire<T: Component>(_: &T) {}

solver! { Game { jobs { expire } } } //~ E0107 | `expire` | add missing generic argument

fn main() {}

use ecs::prelude::*;

#[component(clone)]
#[derive(Clone)]
struct Stock<T>(Vec<T>);

#[system]
fn empty<T: Keyed + Send + Sync>(_stock: &mut Stock<T>) {} //~ `T: Clone`

fn main() {}

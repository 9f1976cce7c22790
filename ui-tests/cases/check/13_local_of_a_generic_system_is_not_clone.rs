use ecs::prelude::*;

#[derive(Keyed, Default)]
struct Path;

#[system(clone)]
fn remember<T: Default + Send + Sync + 'static>(_last: Local<T>) {}

solver! { Game { jobs { remember::<Path> } } } //~ `Path: Clone`

fn main() {}

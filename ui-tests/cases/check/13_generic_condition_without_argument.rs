use ecs::prelude::*;

#[condition]
fn any<T: Component>(all: Query<&T>) -> bool {
    all.count() > 0
}

schedule! { Rules { when(any) {} } } //~ E0107 | `any` | add missing generic argument

fn main() {}

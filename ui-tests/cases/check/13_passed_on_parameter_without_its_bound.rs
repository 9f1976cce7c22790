use ecs::prelude::*;

#[derive(SystemParam)]
struct Counted<'w, P>(P, Local<'w, u32>);

#[derive(SystemParam)]
struct Outer<'w, P>(Counted<'w, P>);

#[system]
fn tick(_outer: Outer<Commands>) {} //~ ECS13 | `P: SystemParam`

fn main() {}

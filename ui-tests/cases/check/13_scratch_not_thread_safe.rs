use ecs::prelude::*;

#[system]
fn sort(_sorted: Scratch<std::rc::Rc<u32>>) {} //~ ECS13 | not `Send`

fn main() {}

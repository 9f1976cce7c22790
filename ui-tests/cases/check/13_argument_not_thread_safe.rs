use ecs::prelude::*;
use std::rc::Rc;

#[component]
struct Stock<T>(Vec<T>);

#[system]
fn empty(_stock: &mut Stock<Rc<u8>>) {} //~ ECS13 | thread-safe | `Stock<Rc<u8>>` | `Arc`

fn main() {}

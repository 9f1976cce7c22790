use ecs::prelude::*;

#[system]
fn count(calls: Local<std::rc::Rc<u32>>) { //~ ECS13 | a `Local` must be thread-safe
    println!("{}", **calls);
}

fn main() {}

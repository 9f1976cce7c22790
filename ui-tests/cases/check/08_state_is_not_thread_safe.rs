use ecs::prelude::*;

#[derive(Default)]
struct Cache(std::rc::Rc<u32>);

#[system]
impl Cache { //~ ECS08 | `Cache`
    fn update(&mut self) {}
}

fn main() {}

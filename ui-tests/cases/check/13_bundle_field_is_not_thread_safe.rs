use ecs::prelude::*;

#[derive(Bundle)]
struct Creature {
    name: std::rc::Rc<str>, //~ ECS13 | `Rc<str>` | wrap
}

fn main() {}

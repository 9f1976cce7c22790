use ecs::prelude::*;

#[derive(Default)]
struct Screen(std::rc::Rc<u32>);

#[solver_action]
impl Screen {
    fn update(&self) {}
}

fn main() {
    SystemList::new().add::<Screen>(); //~ ECS08 | `SystemList`
}

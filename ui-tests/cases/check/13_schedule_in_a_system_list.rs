use ecs::prelude::*;

#[system]
fn fall() {}

schedule! { Physics { fall } }

fn main() {
    SystemList::new().add::<Physics>(); //~ ECS13 | `Physics` is not a system
}

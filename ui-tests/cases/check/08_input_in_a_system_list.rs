use ecs::prelude::*;

#[system]
fn heal(_amount: In<u32>) {}

fn main() {
    SystemList::new().add::<heal>(); //~ ECS08 | `heal` takes the input `u32`
}

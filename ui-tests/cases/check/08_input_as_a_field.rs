use ecs::prelude::*;

#[derive(SystemParam)]
struct Frame<'w> {
    commands: Commands<'w>,
    number: In<'w, u32>, //~ ECS08 | `number` of `Frame` is an input
}

#[system]
fn draw(_frame: Frame) {}

solver! { Game { jobs(u32) { draw } } }

fn main() {}

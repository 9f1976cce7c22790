use ecs::prelude::*;

struct Handle(*mut u8);

#[resource]
struct Window {
    width: u32,
    handle: Handle, //~ ECS13 | thread-safe | `Handle` | `#[solver_action]`
}

#[system]
fn draw(_window: Res<Window>) {}

solver! { Game { needs(Window) jobs { draw } } }

fn main() {}

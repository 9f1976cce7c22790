use ecs::prelude::*;

struct Canvas(Vec<u8>);

#[system]
fn idle() {}

#[solver_action]
fn paint(_canvas: InMut<Canvas>) {}

schedule! {
    Draw {
        on_start { paint }
        jobs(&mut Canvas) { idle }
    }
}

solver! { Game { group graphics(&mut Canvas) { Draw } } } //~ ECS08 | `paint` | `Draw`

fn main() {}

use ecs::prelude::*;

struct Canvas(Vec<u8>);

#[solver_action]
fn paint(_canvas: InMut<Canvas>) {}

schedule! { Draw(&mut Canvas) { paint } }

solver! {
    Game {
        group graphics(&mut String) {
            Draw, //~ ECS08 | `Draw` | `Canvas`
        }
    }
}

fn main() {}

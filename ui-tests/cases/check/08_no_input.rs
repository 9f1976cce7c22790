use ecs::prelude::*;

struct Canvas(Vec<u8>);

#[solver_action]
fn paint(_canvas: InMut<Canvas>) {}

solver! {
    Game {
        group graphics {
            paint, //~ ECS08 | `paint` | `Canvas`
        }
    }
}

fn main() {}

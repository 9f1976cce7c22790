use ecs::prelude::*;

struct Frame<'a>(&'a str);

#[solver_action]
fn keep(_frame: In<Frame<'static>>) {}

solver! {
    Game {
        group graphics(&Frame<'_>) {
            keep, //~ 'static
        }
    }
}

fn main() {}

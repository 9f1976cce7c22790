use ecs::prelude::*;

#[condition]
fn playing() -> bool {
    true
}

#[system]
fn react() {}

type Running = playing;

schedule! { Start { repeat(2) { on_enter(Running) { react } } } }

solver! {
    Game {
        jobs {
            when(!playing) {
                Start, //~ ECS18 | `on_enter(playing)` (in `Start`) | `when(!playing)`
            },
        }
    }
}

fn main() {}

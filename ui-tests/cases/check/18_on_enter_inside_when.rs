use ecs::prelude::*;

#[condition]
fn playing() -> bool {
    true
}

#[system]
fn react() {}

solver! {
    Game {
        jobs {
            when(playing) {
                on_enter(playing) { react }, //~ ECS18 | `on_enter(playing)` | `when(playing)` | beside
            },
        }
    }
}

fn main() {}

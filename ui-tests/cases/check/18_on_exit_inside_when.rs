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
                on_exit(playing) { react }, //~ ECS18 | `on_exit(playing)` | `when(playing)` | beside
            },
        }
    }
}

fn main() {}

use ecs::prelude::*;

#[condition]
fn playing() -> bool {
    true
}

#[system]
fn react() {}

schedule! {
    Rounds {
        on_enter(playing) {
            on_exit(playing) { react }, //~ ECS18 | `on_exit(playing)` | `on_enter(playing)`
        },
    }
}

fn main() {}

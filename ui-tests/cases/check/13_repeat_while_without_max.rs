use ecs::prelude::*;

#[condition]
fn playing() -> bool {
    true
}

#[system]
fn think() {}

solver! {
    Game {
        jobs {
            repeat_while(playing) { think }, //~ max =
        }
    }
}

fn main() {}

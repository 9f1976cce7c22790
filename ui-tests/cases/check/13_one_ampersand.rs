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
            when(playing & playing) { think }, //~ `&&`
        }
    }
}

fn main() {}

use ecs::prelude::*;

#[system]
fn think() {}

schedule! { Audio { on_start { slot(setup) } } }

solver! {
    Game {
        jobs {
            Audio,
            Audio { setup { think } }.again(), //~ ECS20 | `setup` | in the first
        }
    }
}

fn main() {}

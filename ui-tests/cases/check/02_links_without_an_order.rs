use ecs::prelude::*;

#[relation]
struct Spring(f32);

#[system]
fn wear(_: Links<&mut Spring>) {}

#[system]
fn pull(_: Links<&Spring>) {}

solver! {
    Game {
        jobs {
            parallel {
                wear,
                pull, //~ ECS02 | `wear` | `pull` | `Spring`
            }
        }
    }
}

fn main() {}

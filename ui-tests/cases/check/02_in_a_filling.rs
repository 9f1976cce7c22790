use ecs::prelude::*;

#[component]
struct Health(u32);

#[system]
fn poison(_: &mut Health) {}

#[system]
fn heal(_: &mut Health) {}

schedule! { Combat { parallel { slot(extra), poison } } }

solver! {
    Game {
        jobs {
            Combat {
                extra {
                    heal, //~ ECS02 | `heal` | `poison` | `Health` | `heal.after(poison)`
                },
            },
        }
    }
}

fn main() {}

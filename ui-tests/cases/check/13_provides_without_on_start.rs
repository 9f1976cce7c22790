use ecs::prelude::*;

#[resource]
struct Tables;

#[system]
fn think() {}

schedule! {
    Combat {
        provides(Tables) //~ `provides` | `on_start`
        jobs { think }
    }
}

fn main() {}

use ecs::prelude::*;

struct Settings;

#[system]
fn idle() {}

solver! {
    Game {
        stores(Settings) //~ ECS13 | `stores` lists `Settings` | #[component]
        jobs { idle }
    }
}

fn main() {}

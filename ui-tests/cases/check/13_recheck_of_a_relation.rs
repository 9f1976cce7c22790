use ecs::prelude::*;

#[relation]
struct HeldBy;

solver! {
    Game {
        jobs {
            recheck::<HeldBy>, //~ ECS13 | `HeldBy` is a relation | Remove `recheck<HeldBy>`
        }
    }
}

fn main() {}

use ecs::prelude::*;
use ecs::transform::{local_to_world_system, parent_system};

solver! {
    Game {
        jobs {
            local_to_world_system,
            parent_system, //~ ECS03 | `local_to_world_system` must run after `parent_system`
        }
    }
}

fn main() {}

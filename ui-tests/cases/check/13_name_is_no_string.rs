use ecs::prelude::*;

#[system(name = wander)] //~ ECS13 | a name is a string
fn roam(_random: Random) {}

solver! { Game { jobs { roam } } }

fn main() {}

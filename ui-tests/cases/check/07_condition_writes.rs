use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Score(u32);

#[condition]
fn won(_score: ResMut<Score>) -> bool { //~ ECS07 | `won` | `_score`
    true
}

fn main() {}

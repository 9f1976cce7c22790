use ecs::prelude::*;

#[component]
struct Position(f32);

#[system]
fn flock(
    _own: &mut Position,
    _others: Query<&Position>, //~ ECS01 | `_own` and `_others` | `flock` | `Position`
) {
}

solver! { Game { jobs { flock } } }

fn main() {}

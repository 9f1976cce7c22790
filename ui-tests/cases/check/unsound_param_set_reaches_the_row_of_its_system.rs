use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Frozen;

#[system]
fn chase(
    _own: &mut Position,
    _set: ParamSet<(Query<&Frozen>, Query<&Position>)>, //~ ECS01 | `Position`
) {
}

fn main() {}

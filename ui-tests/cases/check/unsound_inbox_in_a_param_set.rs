use ecs::prelude::*;

#[event]
struct Hit(#[target] Entity);

#[derive(SystemParam)]
struct Wounds<'w> {
    hits: Inbox<'w, Hit>,
}

#[system]
fn live(_: Entity, _set: ParamSet<(Commands, Wounds)>) {} //~ ECS13 | `_set.p1().hits` | outside the set

fn main() {}

use ecs::prelude::*;

#[event]
struct Hit(#[target] Entity);

#[event]
struct Heal(#[target] Entity, String);

#[derive(SystemParam)]
struct Care<'w> {
    heals: Inbox<'w, Heal>,
}

#[system]
fn live(_hits: Inbox<Hit>, _care: Care) {} //~ ECS11 | two inboxes, `_hits` and `_care.heals`

fn main() {}

use ecs::prelude::*;

#[event]
struct Hit(#[target] Entity);

#[system]
fn flinch(_own: Inbox<Hit>, _all: EventReader<Hit>) {} //~ ECS11 | the inbox `_own` | the reader `_all`

fn main() {}

use ecs::prelude::*;

#[component]
struct Position(f32);

#[event]
struct Hit;

#[system]
fn flinch(_position: &mut Position, _hits: EventReader<Hit>) {} //~ ECS11 | `flinch` | `_hits`

fn main() {}

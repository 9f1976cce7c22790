use ecs::prelude::*;

#[system]
fn advance() {}
#[system]
fn collide() {}

schedule! { Physics { advance, Contacts } }
schedule! { Contacts { collide, Physics } } //~ ECS19 | `Contacts` nests `Physics`, which nests `Contacts`

solver! { Game { jobs { Physics } } }

fn main() {}

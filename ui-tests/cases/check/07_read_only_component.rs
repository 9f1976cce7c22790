use ecs::prelude::*;

#[component(read_only)]
struct Id(u32);

#[system]
fn renumber(_ids: Query<Option<Mut<Id>>>) {} //~ ECS07 | `renumber` | `Id`

fn main() {}

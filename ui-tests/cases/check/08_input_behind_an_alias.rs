use ecs::prelude::*;

struct Canvas(Vec<u8>);

type Surface<'a> = InMut<'a, Canvas>;

#[solver_action]
fn clear(_canvas: Surface) {} //~ ECS08 | `_canvas` of `clear`

fn main() {}

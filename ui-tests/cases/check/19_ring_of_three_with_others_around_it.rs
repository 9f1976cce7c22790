use ecs::prelude::*;

#[system]
fn advance() {}

type Second = B;

schedule! { Leaf { advance } }
schedule! { A { Leaf, parallel { Second } } }
schedule! { B { on_start { C } jobs { Leaf } } }
schedule! { C { A, A.again() } } //~ ECS19 | `C` nests `A`, which nests `B`, which nests `C`
schedule! { Outer { B } }

solver! { Game { jobs { Outer } } }

fn main() {
    let mut world = World::new();
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
}

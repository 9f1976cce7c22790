use ecs::prelude::*;
use std::rc::Rc;

#[component]
struct Mesh(Rc<[f32]>); //~ ECS13 | thread-safe | `Rc<[f32]>` | `Arc`

#[system]
fn draw(_mesh: &Mesh, _all: Query<&Mesh>) {}

solver! { Game { jobs { draw } } }

fn main() {
    World::new().spawn(Mesh(Rc::new([])));
}

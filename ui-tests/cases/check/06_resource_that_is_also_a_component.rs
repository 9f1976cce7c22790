use ecs::prelude::*;

#[component]
#[resource]
struct Tint(u32);

#[system]
fn mix(_: &mut Tint, _: Res<Tint>) {}

solver! { Game { jobs { mix } } } //~ ECS06 | `needs(Tint)`

fn main() {}

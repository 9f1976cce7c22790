use ecs::prelude::*;

#[component]
#[resource]
struct Tint(u32);

#[system]
fn fade(_: ResMut<Tint>) {}
#[system]
fn paint(_: &mut Tint, _: Res<Tint>) {}

schedule! { Colours { parallel { fade, paint } } } //~ ECS02 | `fade` and `paint` | `Tint`

fn main() {}

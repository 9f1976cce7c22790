use ecs::prelude::*;

#[configuration]
struct Gravity(f32);

#[resource(default)]
#[derive(Default)]
struct Score(u32);

#[system]
fn reset<R: Resource>(_value: Option<ResMut<R>>) {}

solver! { Game { jobs { reset::<Score>, reset::<Gravity> } } } //~ ECS07 | `reset<Gravity>`

fn main() {}

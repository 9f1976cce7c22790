use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

#[derive(SystemParam)]
struct Senses<'w> {
    level: Res<'w, Level>,
    next: ResMut<'w, Level>, //~ ECS01 | `level` and `next` of `Senses`
}

#[derive(SystemParam)]
struct Mind<'w>(Senses<'w>, Res<'w, Level>);

#[system]
fn look(_senses: Senses) {}

#[system]
fn think(_mind: Mind, _level: ResMut<Level>) {}

solver! { Game { jobs { parallel { look, think } } } }

fn main() {}

use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

#[derive(SystemParam)]
struct Senses<'w> {
    time: Res<'w, Time>,
    level: Res<'w, Level>,
}

#[derive(SystemParam)]
struct Mind<'w>(Commands<'w>, Senses<'w>);

#[system]
fn think(mind: Mind, mut level: ResMut<Level>) { //~ ECS01 | `mind.1.level` and `level` of `think`
    level.0 = mind.1.level.0 + 1;
}

fn main() {}

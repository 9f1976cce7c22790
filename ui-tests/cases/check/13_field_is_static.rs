use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

#[derive(SystemParam)]
struct Kept {
    level: Res<'static, Level>, //~ ECS13 | give the struct a lifetime
}

fn main() {}

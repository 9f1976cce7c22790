use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

type Forever = Res<'static, Level>;

#[derive(SystemParam)] //~ borrowed data escapes
struct Kept {
    level: Forever,
}

fn main() {}

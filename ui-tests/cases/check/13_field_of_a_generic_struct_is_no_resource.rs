use ecs::prelude::*;

struct Level(u32);

#[derive(SystemParam)]
struct Senses<'w, P> {
    inner: P,
    level: Res<'w, Level>, //~ ECS13 | `Level` is not a resource
}

#[system]
fn look(senses: Senses<Commands>) {
    println!("{}", senses.level.0);
}

solver! { Game { jobs { look } } }

fn main() {}

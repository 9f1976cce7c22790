use ecs::prelude::*;

#[derive(SystemParam)]
struct Senses<'w, 's> { //~ ECS13 | one lifetime
    time: Res<'w, Time>,
    seen: Local<'s, u32>,
}

#[system]
fn look(mut senses: Senses) {
    *senses.seen += 1;
}

solver! { Game { jobs { look } } }

fn main() {}

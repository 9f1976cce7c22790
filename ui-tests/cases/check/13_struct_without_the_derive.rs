use ecs::prelude::*;

struct Senses<'w> {
    time: Res<'w, Time>,
}

#[system]
fn look(senses: Senses) { //~ ECS13 | `#[derive(SystemParam)]`
    println!("{}", senses.time.delta_secs());
}

fn main() {}

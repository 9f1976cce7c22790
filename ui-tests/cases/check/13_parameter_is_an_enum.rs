use ecs::prelude::*;

#[derive(SystemParam)]
enum Either<'w> { //~ ECS13 | only a struct
    Time(Res<'w, Time>),
    Commands(Commands<'w>),
}

#[system]
fn choose(_either: Either) {}

solver! { Game { jobs { choose } } }

fn main() {}

use ecs::prelude::*;

#[derive(SystemParam)]
struct Spawner<'w> {
    commands: Commands<'w>,
    count: u32, //~ ECS13 | `u32` is not a system parameter
}

#[derive(SystemParam)]
struct Director<'w>(Spawner<'w>);

#[system]
fn spawn(mut director: Director) {
    director.0.count += 1;
    director.0.commands.spawn(());
}

solver! { Game { jobs { spawn } } }

fn main() {}

use ecs::prelude::*;

#[derive(SystemParam)]
struct Cache<'w, T> {
    commands: Commands<'w>,
    last: Local<'w, T>,
}

#[system]
fn follow(mut cache: Cache<Entity>) { //~ ECS13 | not `Default`
    *cache.last = cache.commands.spawn(());
}

solver! { Game { jobs { follow } } }

fn main() {}

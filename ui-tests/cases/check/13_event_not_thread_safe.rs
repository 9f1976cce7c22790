use ecs::prelude::*;

#[event]
enum Request {
    Stop,
    Call(Box<dyn Fn()>), //~ ECS13 | thread-safe | `dyn Trait + Send + Sync`
}

#[system]
fn answer(_requests: EventReader<Request>) {}

fn main() {}

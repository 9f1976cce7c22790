use ecs::prelude::*;

#[event]
struct Hit;

#[derive(Default)]
struct Relay;

#[system]
impl Relay {
    fn update(
        &mut self,
        _passed: EventWriter<Hit>,
        _sent: EventWriter<Hit>, //~ ECS01 | `Relay::update` | `Hit`
    ) {
    }
}

fn main() {}

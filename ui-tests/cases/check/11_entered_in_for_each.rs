use ecs::prelude::*;

#[component]
struct Player;

#[derive(Default)]
struct Greeter;

#[system]
impl Greeter {
    fn for_each(&self, _new: Entered<With<Player>>, _entity: Entity) {} //~ ECS11 | `Greeter::for_each`
}

fn main() {}

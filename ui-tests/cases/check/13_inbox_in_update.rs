use ecs::prelude::*;

#[event]
struct Hit(#[target] Entity);

#[derive(Default)]
struct Medic;

#[system]
impl Medic {
    fn update(&mut self, _hits: Inbox<Hit>) {} //~ ECS13 | `Medic::update` is called once | `EventReader`
}

fn main() {}

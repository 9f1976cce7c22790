use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

solver! {
    Game {
        needs(Screen) //~ ECS07 | `Screen` is a state | `needs`
        jobs {}
    }
}

fn main() {}

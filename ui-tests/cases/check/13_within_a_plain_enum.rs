use ecs::prelude::*;

enum Screen {
    Menu,
    Play,
}

#[state(within = Screen::Play)] //~ ECS13 | `Screen` is not a state
#[derive(Clone, Default, PartialEq)]
struct Paused(bool);

fn main() {}

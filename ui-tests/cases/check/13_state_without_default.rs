use ecs::prelude::*;

#[state]
#[derive(Clone, PartialEq)]
enum Screen { //~ Default
    Menu,
    Play,
}

fn main() {}

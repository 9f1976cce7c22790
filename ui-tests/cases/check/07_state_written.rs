use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

#[system]
fn start(mut screen: ResMut<Screen>) { //~ ECS07 | `start` | `Screen` | set_state
    *screen = Screen::Play;
}

fn main() {}

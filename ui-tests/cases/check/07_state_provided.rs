use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

#[system]
fn think() {}

schedule! {
    Menus {
        provides(Screen) //~ ECS07 | `Screen` is a state | `provides`
        on_start { think }
    }
}

fn main() {}

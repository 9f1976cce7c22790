use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

fn main() {
    World::new().insert_resource(Screen::Play); //~ ECS07 | `insert_resource` | set_state
}

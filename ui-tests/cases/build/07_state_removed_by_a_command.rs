use ecs::prelude::*;

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Play,
}

#[system]
fn quit(mut commands: Commands) {
    commands.remove_resource::<Screen>(); //~ ECS07 | `remove_resource` | set_state
}

fn main() {
    World::new().run_system::<quit>(()).unwrap();
}

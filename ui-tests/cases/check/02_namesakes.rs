use ecs::prelude::*;

#[component]
struct Velocity(f32);

mod air {
    #[ecs::system]
    pub fn slow(_velocity: &mut super::Velocity) {}
}

mod water {
    #[ecs::system]
    pub fn slow(_velocity: &mut super::Velocity) {}
}

use water::slow as paddle;

solver! { Game { jobs { parallel { air::slow, paddle } } } } //~ ECS02 | air::slow` | water::slow`

fn main() {}

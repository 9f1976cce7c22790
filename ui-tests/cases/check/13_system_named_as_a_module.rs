use ecs::prelude::*;

#[component]
struct Health(u32);

mod poison {
    pub const DOSE: u32 = 1;
}

#[system]
fn poison(health: &mut Health) { //~ ECS13 | `poison` | a_system_is_also_a_type | rename_the_system_or_the_module
    health.0 -= poison::DOSE;
}

solver! { Game { jobs { poison } } }

fn main() {}

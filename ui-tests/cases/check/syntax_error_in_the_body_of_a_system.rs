use ecs::prelude::*;

#[component]
struct Health(u32);

#[system]
fn heal(health: &mut Health) {
    health.0 += ; //~ expected expression
}

solver! { Game { jobs { heal } } }

fn main() {}

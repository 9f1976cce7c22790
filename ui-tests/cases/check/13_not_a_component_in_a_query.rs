use ecs::prelude::*;

struct Health(u32);

#[system]
fn heal(
    mut all: Query<&mut Health>, //~ ECS13 | `Health` is not a component | `#[component]`
) {
    all.for_each(|health| health.0 += 1);
}

solver! { Game { jobs { heal } } }

fn main() {}

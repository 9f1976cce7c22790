use ecs::prelude::*;

#[component]
struct Health(u32);

#[derive(SystemParam)]
struct Patient<'w> {
    commands: Commands<'w>,
    health: &'w mut Health, //~ ECS13 | `health` of `Patient` is a query term | `Query`
}

#[system(changed(Health))]
fn heal(patient: Patient) {
    patient.health.0 += 1;
}

solver! { Game { jobs { heal } } }

fn main() {}

use ecs::prelude::*;

#[component]
struct Health(u32);

#[derive(SystemParam)]
struct Senses<'w> {
    healths: Query<'w, Health>, //~+ ECS13 | `Health` is not a query term
}

#[system]
fn report(senses: Senses) {
    senses.healths.iter().for_each(|health| println!("{} left", health.0));
}

fn main() {}

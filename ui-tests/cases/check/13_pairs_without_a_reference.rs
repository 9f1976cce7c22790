use ecs::prelude::*;

#[component]
struct Health(u32);

#[tuple(Health, Health)]
#[derive(Default)]
struct Bond;

#[system]
fn share(mut bonds: Pairs<&Bond, Health, &Health>) { //~ ECS13 | `Health` is not a query term | `&Health` | `&mut Health`
    bonds.for_each(|_, a, b| a.0 = b.0);
}

fn main() {}

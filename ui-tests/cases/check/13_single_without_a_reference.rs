use ecs::prelude::*;

#[component]
struct Health(u32);

#[system]
fn report(hero: Single<Health>) { //~+ ECS13 | `Health` is not a query term | `&Health` | `&mut Health`
    println!("{} left", hero.0);
}

fn main() {}

use ecs::prelude::*;

#[component]
struct Health(u32);

#[system]
fn report(healths: Query<Health>) { //~ ECS13 | `Health` is not a query term | `&Health` | `&mut Health`
    println!("{} alive", healths.count());
}

solver! { Game { jobs { report } } }

fn main() {}

use ecs::prelude::*;

#[component]
struct Health(u32);

#[system]
fn greet(entered: Entered<Health>) { //~ ECS13 | `Health` is not a query filter | `With<Health>`
    println!("{} more", entered.read().count());
}

fn main() {}

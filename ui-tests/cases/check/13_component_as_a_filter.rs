use ecs::prelude::*;

#[component]
struct Health(u32);
#[component]
struct Player;

#[system]
fn report(healths: Query<&Health, Player>) { //~ ECS13 | `Player` is not a query filter | `With<Player>`
    println!("{} alive", healths.count());
}

fn main() {}
